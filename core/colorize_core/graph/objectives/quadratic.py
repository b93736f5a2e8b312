"""Minimise the sum of squared responses over all nodes, labelled ones included."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.sources import Sources, refine_smooth
from colorize_core.graph.problem import Problem, Solution
from colorize_core.progress import Convergence, Monitor

MOST_STEPS = 2000


class Step(NamedTuple):
    multipliers: Array
    change: Array
    """The change to the smooth answer so far. Later steps update it in place."""
    size: float
    """The RMS of what this step added."""
    unexplained: float
    """The preconditioned norm of the residual."""


def quadratic(problem: Problem, monitor: Monitor) -> Solution:
    return refine_smooth(problem, _refine, monitor)


def _refine(sources: Sources, flux: Array, monitor: Monitor) -> tuple[Array, Convergence]:
    error = earlier = np.inf
    steps = least_squares(sources, flux, sources.degree**2, np.zeros_like(flux))
    for count, step in enumerate(steps, 1):
        monitor.report(count / (count + 8))
        # Steps vary in length, so one short step proves nothing.
        error, earlier = max(step.size, earlier), step.size
        if error <= sources.tolerance or count == MOST_STEPS:
            break
    return step.change, Convergence(count < MOST_STEPS, count, error)


def least_squares(sources: Sources, flux: Array, variance: Array, start: Array) -> Iterator[Step]:
    """Steps towards the minimum of sum((L F)^2 / variance) + sum(shift^2 / softness).

    With V the variances and B the softnesses, this is conjugate gradients on
    (V + H'VH + SBS) w = s0, one unknown a label, preconditioned by the first terms' row sums.
    """
    nodes, softness = sources.nodes, sources.softness

    def respond(multipliers: Array) -> tuple[Array, Array]:
        extended = sources.field(0, multipliers)
        shifts = -softness * sources.flux(extended) if softness.any() else 0
        change = sources.field(variance * extended, shifts)
        return change, variance[nodes] * multipliers - sources.flux(change)

    scale = variance[nodes] + np.abs(sources.gathered(variance))
    scale += softness * sources.degree[nodes] ** 2
    multipliers = start.copy()
    change, explained = respond(start) if start.any() else (np.zeros(len(variance)), 0 * flux)
    residual = flux - explained
    direction = residual / scale
    energy = residual @ direction
    while energy > 1e-28 * (flux @ (flux / scale)):
        moved, image = respond(direction)
        length = energy / (direction @ image)
        multipliers += length * direction
        change += length * moved
        residual -= length * image
        energy, before = residual @ (residual / scale), energy
        direction = residual / scale + energy / before * direction
        yield Step(multipliers, change, abs(length) * np.sqrt(np.mean(moved**2)), np.sqrt(energy))
    yield Step(multipliers, change, 0.0, 0.0)
