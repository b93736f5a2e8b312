"""S2LRR's codes: the model with the nuclear norm, by ADMM.

C is split three ways: Z fits the samples, J has low rank, and C has the zeros. Z and J are kept as
coordinates in the samples' leading singular vectors, where the fit is diagonal and the singular
values come from a small Gram matrix. Up to `RANK` samples that basis is complete, and exact.
Beyond, Z needs a small part outside it to keep a zero diagonal, and that part pays a squared norm.
"""

from dataclasses import dataclass

import numpy as np

from colorize_core.compute import Array
from colorize_core.progress import UNWATCHED, Convergence, Monitor
from colorize_core.subspace.model import Model, Schedule, compress
from colorize_core.subspace.result import Sparse

RANK = 400
OUTSIDE_COST = 5
ROUNDING = 1e-6
QUICK = Schedule(penalty=3, growth=1.3, tolerance=1e-2)
REFINE = Schedule(penalty=30, growth=1.3, tolerance=1e-2, steps=4)
USUAL_STEPS = 15


@dataclass(frozen=True)
class LowRankState:
    """Where an iteration stands. With B the basis, Z B = coordinates."""

    codes: Sparse
    errors: Array
    fitted: Array
    coordinates: Array
    fit_dual: Array
    code_dual: Array
    rank_dual: Array
    convergence: Convergence


class LowRankCoder:
    """Solves the model on one set of samples, for any labels."""

    def __init__(self, samples: Array, model: Model) -> None:
        self._samples, self._model = samples, model
        self._error_weight = model.error_weight(samples)
        complete = samples.shape[1] < len(samples) <= RANK
        self._basis = np.linalg.svd(samples, full_matrices=complete).U[:, :RANK].copy()
        self._atoms = self._basis.T @ samples
        self._stiffness = np.square(self._atoms).sum(axis=1) + 2

    def solve(
        self,
        labels: Array,
        gamma: float,
        start: LowRankState | None = None,
        schedule: Schedule | None = None,
        monitor: Monitor = UNWATCHED,
    ) -> LowRankState:
        """Solve afresh, or take a few steps from `start`, which is left as it is."""
        samples, basis, atoms, model = self._samples, self._basis, self._atoms, self._model
        schedule = schedule or (REFINE if start else QUICK)
        if start:
            errors, coordinates, fit_dual = start.errors, start.coordinates, start.fit_dual
            fitted, code_dual, rank_dual = start.fitted, start.code_dual, start.rank_dual
        else:
            errors = fit_dual = np.zeros_like(samples)
            coordinates = rank_dual = np.zeros_like(basis)
            fitted = code_dual = np.zeros((len(samples), len(samples)), samples.dtype)

        for step, penalty in enumerate(schedule.penalties(), 1):
            monitor.report(step / (min(schedule.steps, USUAL_STEPS) + 1))
            low_rank = shrink_singular_values(coordinates + rank_dual / penalty, 1 / penalty)
            lag = code_dual / penalty
            codes = fitted + lag
            model.shrink_codes(codes, np.arange(len(codes)), labels, 0, gamma / penalty)

            target = samples + fit_dual / penalty
            wanted = codes - lag
            within, outside = wanted @ basis, penalty / (penalty + OUTSIDE_COST)
            coordinates = (target - errors) @ atoms.T + within
            coordinates += low_rank - rank_dual / penalty
            coordinates /= self._stiffness
            fitted = (coordinates - outside * within) @ basis.T + outside * wanted
            rebuilt = coordinates @ atoms
            errors = model.shrink_errors(target - rebuilt, self._error_weight / penalty)

            gaps = samples - rebuilt - errors, fitted - codes, coordinates - low_rank
            fit_dual = fit_dual + penalty * gaps[0]
            code_dual = code_dual + penalty * gaps[1]
            rank_dual = rank_dual + penalty * gaps[2]
            residual = max(float(np.abs(gap).max()) for gap in gaps)
            if residual < schedule.tolerance:
                break
        ended = Convergence(residual < schedule.tolerance, step, residual)
        duals = fit_dual, code_dual, rank_dual
        codes[np.abs(codes) < ROUNDING] = 0  # or it would link samples that share nothing
        return LowRankState(compress(codes), errors, fitted, coordinates, *duals, ended)


def shrink_singular_values(tall: Array, step: float) -> Array:
    """The proximal step of the nuclear norm."""
    squares, vectors = np.linalg.eigh(tall.T @ tall)
    kept = squares > step**2
    vectors = vectors[:, kept]
    return np.asarray(tall @ ((vectors * (1 - step / np.sqrt(squares[kept]))) @ vectors.T))
