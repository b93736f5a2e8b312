"""Minimise the sum of squared responses over all nodes, labelled ones included."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.sources import CLOSE, Sources, refine_smooth
from colorize_core.graph.problem import Accuracy, Problem, Solution
from colorize_core.progress import Convergence, Monitor

MOST_STEPS = 2000
# How closely the inner solves of the first and of the last steps are made. The objective hardly
# feels a weakly joined node, so QUICK comes near its least value but may leave such a node astray.
THOROUGH, QUICK = (1e-5, 1e-5), (2e-3, 0.03)
LARGEST_THOROUGH = 100_000


class Step(NamedTuple):
    multipliers: Array
    change: Array
    """The change to the smooth answer so far. Later steps update it in place."""
    size: float
    """The RMS of what this step added."""


def quadratic(problem: Problem, monitor: Monitor) -> Solution:
    return refine_smooth(problem, _refine, monitor, squared=True)


def _refine(sources: Sources, flux: Array, monitor: Monitor) -> tuple[Array, Convergence]:
    error = earlier = np.inf
    slack = THOROUGH if len(sources.degree) <= LARGEST_THOROUGH else QUICK
    tolerance = sources.tolerance * (3 if slack is QUICK else 1)
    steps = least_squares(sources, flux, sources.degree**2, np.zeros_like(flux), slack)
    for count, step in enumerate(steps, 1):
        monitor.report(count / (count + 8))
        # Steps vary in length, so one short step proves nothing.
        error, earlier = max(step.size, earlier), step.size
        if error <= tolerance or count == MOST_STEPS:
            break
    return step.change, Convergence(count < MOST_STEPS, count, error)


def least_squares(
    sources: Sources, flux: Array, variance: Array, start: Array, slack: tuple[float, float] = QUICK
) -> Iterator[Step]:
    """Steps towards the minimum of sum((L F)^2 / variance) + sum(shift^2 / softness).

    With V the variances and B the softnesses, this is conjugate gradients on
    (V + H'VH + SBS) w = s0, one unknown a label.
    """
    nodes, softness = sources.nodes, sources.softness

    def respond(multipliers: Array, accuracy: Accuracy = CLOSE) -> tuple[Array, Array]:
        extended = sources.field(0, multipliers, accuracy)
        shifts = -softness * sources.flux(extended) if softness.any() else 0
        change = sources.field(variance * extended, shifts, accuracy)
        return change, variance[nodes] * multipliers - sources.flux(change)

    scale = variance[nodes] + np.abs(sources.gathered(variance))
    scale += softness * sources.degree[nodes] ** 2
    precondition = _preconditioner(sources, scale, variance[nodes])
    multipliers = start.copy()
    change, explained = respond(start) if start.any() else (np.zeros(len(variance)), 0 * flux)
    residual = flux - explained
    direction = precondition(residual)
    first = energy = residual @ direction
    while energy > 1e-28 * (flux @ (flux / scale)):
        # Later steps are shorter, so the same error in the answer allows rougher solves.
        fraction = np.clip(slack[0] * np.sqrt(first / energy), *slack)
        moved, image = respond(direction, Accuracy(fraction=fraction))
        length = energy / (direction @ image)
        multipliers += length * direction
        change += length * moved
        residual -= length * image
        descent = precondition(residual)
        energy, before = residual @ descent, energy
        direction = descent + energy / before * direction
        yield Step(multipliers, change, abs(length) * np.sqrt(np.mean(moved**2)))
    yield Step(multipliers, change, 0.0)


def _preconditioner(sources: Sources, row_sums: Array, variance: Array) -> Callable[[Array], Array]:
    """Row sums suit a stroke that moves as one. A Laplacian among the labels adds the ripples
    along it, which reach few pixels and so need far longer steps.
    """
    degree = sources.degree[sources.nodes]

    def averaged(values: Array) -> Array:
        """W among the labels, with some diagonal."""
        field = np.zeros(len(sources.degree))
        field[sources.nodes] = values
        return np.asarray(degree * values - sources.flux(field))

    # Scaled so that no label's step exceeds the inverse of its own variance.
    tie = row_sums**2 / np.maximum(np.abs(averaged(row_sums)), row_sums * degree)
    tie *= np.sqrt(degree / variance)
    ties = averaged(tie)

    def precondition(residual: Array) -> Array:
        plain = residual / row_sums
        return np.asarray(plain + tie / row_sums * (ties * plain - averaged(tie * plain)))

    return precondition
