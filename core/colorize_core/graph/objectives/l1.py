"""Minimise the sum of |response| over all nodes.

The dual programme is: maximise w . s0, with |w| <= 1/D on the labels and |H w| <= 1/D elsewhere.
Few of those constraints bind, so each round of the primal-dual iteration lets only the nodes near
their limit hold a source. That makes its safe steps hundreds of times longer.
"""

from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.sources import ROUGH, Sources, refine_smooth
from colorize_core.graph.problem import Problem, Solution
from colorize_core.progress import Convergence, Monitor

STEPS_A_ROUND = 20
MOST_ROUNDS = 200
# It stops when the dual proves the cost within GAP of the least. That proof lags far behind the
# cost itself, so it also stops when some rounds have lowered the cost by less than STALL.
GAP, STALL, STALLED_ROUNDS = 0.005, 0.0005, 6


class Point(NamedTuple):
    sources: Array
    shifts: Array
    flux: Array
    multipliers: Array


def l1(problem: Problem, monitor: Monitor) -> Solution:
    return refine_smooth(problem, refine, monitor)


def refine(sources: Sources, flux: Array, monitor: Monitor) -> tuple[Array, Convergence]:
    iteration = _PrimalDual(sources, flux)
    best = point = iteration.start
    costs, bound = [iteration.cost(best)], 0.0
    for round_ in range(1, MOST_ROUNDS + 1):
        point = iteration.round(point)
        best = min(best, point, key=iteration.cost)
        costs.append(iteration.cost(best))
        bound = max(bound, iteration.lower_bound(point))
        gap = 1 - bound / costs[-1]
        stalled = round_ > STALLED_ROUNDS and costs[-1] >= (1 - STALL) * costs[-STALLED_ROUNDS]
        monitor.report(round_ / (round_ + 3))
        if settled := bool(gap <= GAP or stalled):
            break
    change = sources.exact_field(best.sources, best.shifts, iteration.change)
    return change, Convergence(settled, round_ * STEPS_A_ROUND, gap)


class _PrimalDual:
    """The Chambolle-Pock step, reflected and anchored to the round's start after Halpern."""

    def __init__(self, sources: Sources, flux: Array) -> None:
        self._sources, self._smooth_flux = sources, flux
        self._price = 1 / sources.degree
        self._limit = self._price[sources.nodes]
        self._soft = sources.softness > 0
        self._stiffness = np.divide(1, sources.softness, out=0 * flux, where=self._soft)
        self.start = Point(0 * self._price, 0 * flux, flux, np.sign(flux) * self._limit)
        # The last two solves, from which the next ones start.
        self.change = 0 * self._price
        self._extended = sources.field(0, self.start.multipliers)
        # Fluxes span orders of magnitude, so each node steps in proportion to those near it.
        self._typical = np.abs(flux).mean()
        self._stride = np.abs(sources.field(0, np.abs(flux))) + 0.1 * self._typical
        self._stride *= sources.degree

    def cost(self, point: Point) -> float:
        responses = np.abs(point.sources) @ self._price + np.abs(point.flux) @ self._limit
        return float(responses + point.shifts**2 @ self._stiffness)

    def lower_bound(self, point: Point) -> float:
        """The dual objective, at the multipliers shrunk until they are feasible."""
        sources = self._sources
        self._extended = sources.field(0, point.multipliers, guess=self._extended)
        shrink = 1 / max(np.abs(self._extended * sources.degree).max(), 1)
        slack = sources.softness @ sources.flux(self._extended) ** 2 / 4
        return float(shrink * point.multipliers @ self._smooth_flux - shrink**2 * slack)

    def round(self, start: Point) -> Point:
        sources = self._sources
        active = self._candidates(start)
        stride, price = self._stride[active], self._price[active]
        dense = np.zeros(len(self._price))
        dense[active] = stride
        shift_stride = self._soft * self._typical * self._limit / 2
        load = np.abs(sources.gathered(dense)) + 1e-3 * self._typical
        dual_stride = 0.9 / (load + self._soft.any() * 2 * self._typical / self._limit)

        def step(point: Point) -> Point:
            self._extended = sources.field(0, point.multipliers, ROUGH, self._extended)
            moved = point.sources + stride * self._extended[active]
            dense[active] = moved - np.clip(moved, -stride * price, stride * price)
            shifts = point.shifts
            if self._soft.any():
                shifts = shifts - shift_stride * sources.flux(self._extended)
                shifts /= 1 + 2 * shift_stride * self._stiffness
            self.change = sources.field(dense, shifts, ROUGH, self.change)
            flux = self._smooth_flux + sources.flux(self.change)
            multipliers = point.multipliers + dual_stride * (2 * flux - point.flux)
            return Point(
                dense[active], shifts, flux, np.clip(multipliers, -self._limit, self._limit)
            )

        anchor = point = start._replace(sources=start.sources[active])
        for count in range(2, STEPS_A_ROUND + 1):
            parts = zip(step(point), point, anchor, strict=True)
            point = Point(*(((count - 1) * (2 * new - old) + at) / count for new, old, at in parts))
        return step(point)._replace(sources=dense)

    def _candidates(self, point: Point) -> Array:
        """The nodes that hold a source, and those of the rest that would gain most by one."""
        sources = self._sources
        gain = np.abs(self._extended) * sources.degree
        gain[sources.nodes] = 0
        holding = np.flatnonzero(point.sources)
        gain[holding] = 0
        near = np.flatnonzero(gain > 0.95)
        count = len(sources.nodes) + 10
        return np.concatenate([holding, near[np.argsort(-gain[near])[:count]]])
