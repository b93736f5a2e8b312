"""Minimise the sum of |response|^p, 0 < p < 1, by reweighted least squares from the l1 answer.

The objective is not convex: this finds a local minimum, never one worse than where it began.
"""

from collections import deque
from functools import partial
from itertools import islice

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives import l1
from colorize_core.graph.objectives.quadratic import least_squares
from colorize_core.graph.objectives.sources import Sources, refine_smooth
from colorize_core.graph.problem import Problem, Solution
from colorize_core.progress import Convergence, Monitor

# The eps of the first and last rounds' weights, as a share of the mean response on the labels.
SMOOTHINGS = 0.1, 1e-4
ROUNDS = 12
# Fewer rounds end about a hundredth higher, which on a large graph is worth the time saved.
LARGE_GRAPH, ROUNDS_IF_LARGE = 20_000, 8
STEPS_A_ROUND = 15
# A response under this is rounding error, to which a small power would give a real cost.
ZERO = 1e-6


def lp(problem: Problem, p: float, monitor: Monitor) -> Solution:
    return refine_smooth(problem, partial(_refine, p), monitor)


def _refine(p: float, sources: Sources, flux: Array, monitor: Monitor) -> tuple[Array, Convergence]:
    nodes, degree, soft = sources.nodes, sources.degree, sources.softness > 0

    def responses(change: Array) -> Array:
        outflow = sources.apply(change)
        outflow[nodes] += flux
        return np.asarray(np.abs(outflow) / degree)

    def cost(change: Array) -> float:
        response = responses(change)
        misses = change[nodes[soft]] ** 2 / sources.softness[soft]
        return float(np.sum(response[response >= ZERO] ** p) + misses.sum())

    best, convergence = l1.refine(sources, flux, monitor.part(0, 0.5))
    response, multipliers = responses(best), np.zeros_like(flux)
    typical = np.mean(np.abs(flux) / degree[nodes])
    rounds = ROUNDS_IF_LARGE if degree.size > LARGE_GRAPH else ROUNDS
    for round_, share in enumerate(np.geomspace(*SMOOTHINGS, rounds)):
        monitor.report(0.5 + 0.5 * round_ / rounds)
        variance = 2 / p * degree**2 * (response**2 + (share * typical) ** 2) ** (1 - p / 2)
        # An unlabelled node whose response has died away keeps none at all.
        dead = response < share * typical / 10
        dead[nodes] = False
        variance[dead] = 0
        steps = islice(least_squares(sources, flux, variance, multipliers), STEPS_A_ROUND)
        last = deque(steps, maxlen=1).pop()
        multipliers = last.multipliers
        held = np.where(dead, 0, sources.apply(last.change))
        change = sources.exact_field(held, last.change[nodes], last.change)
        response, best = responses(change), min(best, change, key=cost)
    return best, convergence
