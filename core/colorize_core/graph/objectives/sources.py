"""The change of variables that lets one Laplace solver serve every response objective.

F is fixed by its sources s = (L F) on the unlabelled nodes and its shifts F - y on the labelled.
The flux (L F) on the labels follows: it is s0 - H's + S shifts, where s0 is the flux of the smooth
answer, H extends label values harmonically, and S is the Schur complement of L on the labels.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from colorize_core.compute import Array, in_parallel
from colorize_core.graph.objectives.smooth import smooth
from colorize_core.graph.problem import Accuracy, Problem, Solution
from colorize_core.progress import Convergence, Monitor

ROUGH, CLOSE, TIGHT = Accuracy(fraction=0.1), Accuracy(fraction=1e-3), Accuracy(fraction=1e-4)


class Sources:
    """Maps between fields and their sources, for all the channels of one problem."""

    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self.nodes, _, self.softness = problem.labels
        self.degree = problem.laplacian.degree
        self.tolerance = problem.tolerance
        self._laplacian, self._monitor = problem.laplacian, monitor.quiet()
        self._leak = None if problem.prior is None else problem.prior.weight
        screen = np.zeros(len(self.degree)) if self._leak is None else self._leak.astype(np.float64)
        screen[self.nodes] = np.inf
        self._inverse = problem.laplacian.inverse(screen)

    def apply(self, field: Array) -> Array:
        product = self._laplacian.apply(field)
        return product if self._leak is None else product + self._leak * field

    def field(
        self,
        sources: Array | float,
        on_labels: Array | float,
        accuracy: Accuracy = CLOSE,
        guess: Array | None = None,
    ) -> Array:
        """The field with these sources off the labels and these values on them."""
        field = np.zeros(len(self.degree)) if guess is None else guess.copy()
        field[self.nodes] = on_labels
        field += self._inverse.solve(sources - self.apply(field), accuracy, self._monitor)[0]
        return field

    def exact_field(self, sources: Array | float, on_labels: Array | float, guess: Array) -> Array:
        """Refined twice in float64: over a picture, float32 rounding adds up to a real cost."""
        return self.field(sources, on_labels, TIGHT, self.field(sources, on_labels, TIGHT, guess))

    def flux(self, field: Array) -> Array:
        return self.apply(field)[self.nodes]

    def gathered(self, sources: Array) -> Array:
        """H' sources, roughly: how much of them each label absorbs."""
        return -self.flux(self.field(sources, 0, Accuracy(fraction=0.03)))


Refine = Callable[[Sources, Array, Monitor], tuple[Array, Convergence]]
"""Takes s0, the flux of one channel's smooth answer, and returns the change to that answer."""


def refine_smooth(
    problem: Problem, refine: Refine, monitor: Monitor, *, squared: bool = False
) -> Solution:
    """Solve for `smooth` with hard labels, then improve each channel by `refine`.

    Rounding errors cost a `squared` objective nothing, so its start need not be exact.
    """
    nodes, known, softness = problem.labels
    hard = problem.labels._replace(values=known.astype(np.float64), softness=0 * softness)
    values, start = smooth(replace(problem, labels=hard), monitor.quiet())
    sources = Sources(problem, monitor)
    done = [0.0] * len(known)

    def solve(channel: int) -> Convergence:
        def report(fraction: float) -> None:
            done[channel] = fraction
            monitor.on_progress(sum(done) / len(done))

        prior = problem.prior
        pull = np.zeros(values.shape[1]) if prior is None else prior.weight * prior.values[channel]
        polish = sources.field if squared else sources.exact_field
        values[channel] = polish(pull, known[channel], guess=values[channel])
        flux = sources.flux(values[channel]) - pull[nodes]
        if np.abs(flux).max() <= 1e-12 * np.abs(known[channel]).max():
            return Convergence()
        change, convergence = refine(sources, flux, Monitor(report, monitor.is_cancelled))
        values[channel] += change
        return convergence

    return Solution(values, Convergence.worst([start, *in_parallel(solve, range(len(known)))]))
