"""S3R's codes: the model with the entrywise 1-norm, by ADMM.

The textbook iteration splits C into Z = C and keeps Z and its multiplier as N x N matrices. Both
differ from C only within the span of the samples, so their (N, d) factors are kept instead, and a
step costs one N x N x d product where the textbook's costs three.
"""

from dataclasses import dataclass

import numpy as np

from colorize_core.compute import Array, in_bands, kernel
from colorize_core.progress import UNWATCHED, Convergence, Monitor
from colorize_core.subspace.model import Model, Schedule, compress, stale_rows, with_rows
from colorize_core.subspace.result import Sparse

QUICK = Schedule(penalty=10, growth=1.2, tolerance=1e-3)
REFINE = Schedule(penalty=100, growth=1.2, tolerance=1e-3, steps=4)
USUAL_STEPS = 30
TILE = 256
"""Samples that stay in the processor's cache together."""


@dataclass(frozen=True)
class SparseState:
    """Where an iteration stands."""

    codes: Sparse
    labels: Array
    factors: Array
    """(5, N, d), with X the samples: the errors E; the gap, where Z = C + gap X'; the multiplier of
    X = Z X + E; the factor that times X' is the multiplier of Z = C; and that multiplier times X.
    """
    convergence: Convergence


class SparseCoder:
    """Solves the model on one set of samples, for any labels."""

    def __init__(self, samples: Array, model: Model) -> None:
        self._samples, self._model = samples, model
        self._error_weight = model.error_weight(samples)
        count, width = samples.shape
        narrow = (samples if width <= count else samples.T).astype(np.float64)
        inverse = np.linalg.inv(narrow.T @ narrow + np.eye(narrow.shape[1]))
        self._inverse = (inverse if width <= count else inverse @ samples).astype(samples.dtype)

    def solve(
        self,
        labels: Array,
        gamma: float,
        start: SparseState | None = None,
        schedule: Schedule | None = None,
        monitor: Monitor = UNWATCHED,
    ) -> SparseState:
        """Solve afresh, or refine the samples that the new labels touch. `start` is not changed."""
        count = len(self._samples)
        if start is None:
            codes = np.zeros((count, count), self._samples.dtype)
            factors = np.zeros((5, *self._samples.shape), codes.dtype)
            terms = labels, gamma, schedule or QUICK, monitor
            factors, ended = self._iterate(np.arange(count), codes, factors, *terms)
            return SparseState(compress(codes), labels, factors, ended)

        rows = stale_rows(start.codes, start.labels, labels)
        if not rows.size:
            return start
        codes, factors = start.codes[rows].toarray(), start.factors.copy()
        terms = labels, gamma, schedule or REFINE, monitor
        factors[:, rows], _ = self._iterate(rows, codes, factors[:, rows], *terms)
        return SparseState(
            with_rows(start.codes, rows, compress(codes)), labels, factors, start.convergence
        )

    def _iterate(
        self,
        rows: Array,
        codes: Array,
        factors: Array,
        labels: Array,
        gamma: float,
        schedule: Schedule,
        monitor: Monitor,
    ) -> tuple[Array, Convergence]:
        """Improve in place the `codes` of the samples `rows`, which do not depend on the rest."""
        samples, targets, model = self._samples, self._samples[rows], self._model
        errors, gap, fit_dual, code_dual, dual_rebuilt = factors
        scratch = np.empty_like(codes)

        for step, penalty in enumerate(schedule.penalties(), 1):
            monitor.report(step / (min(schedule.steps, USUAL_STEPS) + 1))
            lag = code_dual / penalty
            codes += np.matmul(gap + lag, samples.T, out=scratch)
            model.shrink_codes(codes, rows, labels, 1 / penalty, gamma / penalty)

            pull = fit_dual / penalty
            shortfall = targets - errors + pull + dual_rebuilt / penalty
            in_bands(_subtract_rebuilt, len(codes), codes.size, codes, samples, shortfall)
            remainder = self._damp(shortfall)
            gap = remainder - lag
            code_dual, dual_rebuilt = penalty * remainder, penalty * (shortfall - remainder)

            unexplained = errors + remainder  # X - Z X + pull
            errors = model.shrink_errors(unexplained, self._error_weight / penalty)
            unexplained -= errors
            fit_dual = penalty * unexplained
            residual = float(np.abs(unexplained - pull).max())
            if residual < schedule.tolerance:
                residual = max(
                    residual, np.abs(np.matmul(gap, samples.T, out=scratch)).max().item()
                )
            if residual < schedule.tolerance:
                break
        ended = Convergence(residual < schedule.tolerance, step, residual)
        return np.stack([errors, gap, fit_dual, code_dual, dual_rebuilt]), ended

    def _damp(self, rows: Array) -> Array:
        """rows (X'X + I)^-1, through whichever Gram matrix is smaller."""
        count, width = self._samples.shape
        if width <= count:
            return np.asarray(rows @ self._inverse)
        return np.asarray(rows - rows @ self._samples.T @ self._inverse)


@kernel
def _subtract_rebuilt(codes: Array, samples: Array, out: Array, start: int, stop: int) -> None:
    """out -= codes @ samples, where few codes are non-zero."""
    for first in range(0, len(samples), TILE):
        for j in range(start, stop):
            row = out[j]
            for i in range(first, min(first + TILE, len(samples))):
                weight = codes[j, i]
                if weight != 0:
                    other = samples[i]
                    for k in range(len(row)):
                        row[k] -= weight * other[k]
