"""STSSL's loop: codes make a graph, the graph infers labels, and the labels improve the codes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from colorize_core.compute import Array
from colorize_core.progress import Monitor
from colorize_core.subspace.active_set import ActiveSet
from colorize_core.subspace.low_rank_codes import LowRankCoder
from colorize_core.subspace.model import Model, affinity, stale_rows, with_rows
from colorize_core.subspace.result import UNKNOWN, Round, Sparse, margins
from colorize_core.subspace.sparse_codes import SparseCoder
from colorize_core.subspace.spread import Graph, shares, winners
from colorize_core.subspace.task import Outcome, Task

Recode = Callable[[Array, Monitor], Sparse]
"""New codes, given the labels that make Theta."""

ALPHAS = (5, 10, 20, 50, 100, 200, 500, 1000)
WANTED_SUPPORT = 16


def s3r(task: Task) -> Outcome:
    return _by_admm(task, SparseCoder, gamma=0.05, fidelity=20, trust_predictions=True)


def s2lrr(task: Task) -> Outcome:
    return _by_admm(task, LowRankCoder, gamma=0.5, fidelity=5, trust_predictions=False)


def one_pass(method: Callable[[Task], Outcome], task: Task) -> Outcome:
    """A self-taught method with no teaching: the SR and LRR baselines."""
    return method(replace(task, settings=replace(task.settings, gamma=0, rounds=1)))


def active(task: Task) -> Outcome:
    """S3R's loop on the active set's codes. Its `fidelity` is the active set's alpha."""
    settings, samples = task.settings, task.samples
    solver = samples.remember("active set", lambda: ActiveSet(samples.directions))
    solve = partial(solver.solve, non_negative=settings.non_negative)
    gamma = 0.05 if settings.gamma is None else settings.gamma

    def start() -> tuple[float, Sparse]:
        probe = np.arange(0, len(samples), max(len(samples) // 200, 1))
        tried = partial(solve, rows=probe, monitor=task.monitor.quiet())
        enough = (alpha for alpha in ALPHAS if tried(alpha).nnz >= WANTED_SUPPORT * len(probe))
        alpha = settings.fidelity or next(enough, ALPHAS[-1])
        return alpha, solve(alpha, monitor=task.monitor.part(0, 0.3))

    alpha, codes = samples.remember(("active", settings.fidelity, settings.non_negative), start)
    before = np.full(len(samples), UNKNOWN)

    def recode(labels: Array, monitor: Monitor) -> Sparse:
        nonlocal codes, before
        rows = stale_rows(codes, before, labels)
        if gamma and rows.size:
            fresh = solve(alpha, labels=labels, gamma=gamma, rows=rows, monitor=monitor)
            codes, before = with_rows(codes, rows, fresh), labels
        return codes

    return teach(task.part(0.3, 1), recode, trust_predictions=True)


def _by_admm(
    task: Task,
    kind: type[SparseCoder] | type[LowRankCoder],
    gamma: float,
    fidelity: float,
    trust_predictions: bool,
) -> Outcome:
    """Every labelling of a set starts from the same solve, which knows no labels."""
    settings, samples = task.settings, task.samples
    model = Model(settings.fidelity or fidelity, settings.error_norm, settings.non_negative)
    gamma = gamma if settings.gamma is None else settings.gamma
    opening = 0.5 if gamma else 0.9

    def start() -> tuple[Any, Any]:
        coder = kind(samples.directions, model)
        unknown = np.full(len(samples), UNKNOWN)
        return coder, coder.solve(unknown, 0, monitor=task.monitor.part(0, opening))

    coder, state = samples.remember((kind, model), start)

    def recode(labels: Array, monitor: Monitor) -> Sparse:
        nonlocal state
        if gamma:
            state = coder.solve(labels, gamma, state, monitor=monitor)
        return state.codes

    converged = state.convergence.converged
    outcome = teach(task.part(opening, 1), recode, trust_predictions)
    return outcome if converged else replace(outcome, notes=("The codes did not converge.",))


def teach(task: Task, recode: Recode, trust_predictions: bool) -> Outcome:
    """Theta comes from every prediction if those are trusted, else from labels and seeds alone."""
    settings = task.settings
    quota = int(np.ceil(settings.seed_share * len(task.given) / task.classes - 1e-9))
    known = guide = task.given
    rounds: list[Round] = []
    codes = scores = None
    for index in range(settings.rounds):
        monitor = task.monitor.part(index / settings.rounds, (index + 1) / settings.rounds)
        monitor.report(0)
        if (fresh := recode(guide, monitor)) is not codes:
            codes, graph = fresh, Graph(affinity(fresh))
        scores = shares(graph.harmonic(known, task.classes, scores, monitor))
        labels = winners(scores)
        rounds.append(Round(labels, known != task.given, graph.weights))
        if index and np.array_equal(labels, rounds[-2].labels):
            break
        candidates = np.where(known == UNKNOWN, labels, UNKNOWN)
        promoted = surest(candidates, margins(scores), np.full(task.classes, quota))
        known = np.where(promoted, labels, known)
        guide = labels if trust_predictions else known
    assert scores is not None
    return Outcome(scores, rounds, codes)


def surest(labels: Array, margin: Array, quotas: Array) -> Array:
    """(n,) True for the `quotas[c]` widest margins within each predicted class c.

    Choosing across all classes at once would let the easiest class swallow the rest.
    """
    order = np.lexsort((-margin, labels))
    ranked = labels[order]
    rank = np.arange(len(order)) - np.searchsorted(ranked, ranked)
    chosen = np.zeros(len(order), bool)
    chosen[order] = (ranked != UNKNOWN) & (rank < quotas[ranked])
    return chosen
