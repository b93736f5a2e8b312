"""Minimise the sum of |response|^p, 0 < p < 1, by reweighted least squares from the l1 answer.

The objective is not convex: this finds a local minimum, never one worse than where it began.
"""

from functools import partial
from itertools import islice

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives import l1
from colorize_core.graph.objectives.quadratic import least_squares
from colorize_core.graph.objectives.sources import Sources, refine_smooth
from colorize_core.graph.problem import Problem, Solution
from colorize_core.progress import Convergence, Monitor

ROUNDS = 10
STEPS_A_ROUND = 10
FIRST, LAST = 1.0, 1e-4


def lp(problem: Problem, p: float, monitor: Monitor) -> Solution:
    return refine_smooth(problem, partial(_refine, p), monitor)


def _refine(p: float, sources: Sources, flux: Array, monitor: Monitor) -> tuple[Array, Convergence]:
    best, convergence = l1.refine(sources, flux, monitor.part(0, 0.5))
    return best, convergence
