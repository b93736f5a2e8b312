"""A graph of sparse codes and a ridge classifier, which teach each other.

The graph follows each class's own shape but lets errors run along it. The classifier sees only
straight boundaries, but sees them from afar. Their mistakes differ, so their joint margin picks
better seeds than either's.
"""

import numpy as np
from scipy import sparse

from colorize_core.compute import Array
from colorize_core.subspace.active_set import ActiveSet
from colorize_core.subspace.model import affinity
from colorize_core.subspace.result import UNKNOWN, Round, Sparse, margins
from colorize_core.subspace.samples import Samples, unit_rows
from colorize_core.subspace.self_taught import surest
from colorize_core.subspace.spread import Graph, one_hot, shares, winners
from colorize_core.subspace.task import Outcome, Task

WHITENING_FLOOR = 0.3
PENALTY = 0.3
RIDGE_WEIGHT = 6
SETTLING_ROUNDS = 2
GRAPH_SHARE = 0.7


def hybrid(task: Task) -> Outcome:
    graph, codes = task.samples.remember("hybrid", lambda: _graph(task.part(0, GRAPH_SHARE)))
    rows, given, classes = whitened(task.samples), task.given, task.classes
    monitor, growing = task.monitor.part(GRAPH_SHARE, 1), task.settings.rounds
    known, spread = given, None
    rounds: list[Round] = []
    for index in range(growing + SETTLING_ROUNDS):
        monitor.report(index / (growing + SETTLING_ROUNDS))
        spread = graph.harmonic(known, classes, spread, monitor)
        scores = _balanced(graph.average(spread))
        scores = shares(scores + RIDGE_WEIGHT * _balanced(ridge_scores(rows, known, classes)))
        labels = np.where(given == UNKNOWN, winners(scores), given)
        rounds.append(Round(labels, known != given, graph.weights))
        candidates = np.where(given == UNKNOWN, labels, UNKNOWN)
        quotas = np.ceil(one_hot(candidates, classes).sum(axis=0) * (index + 1) / growing)
        known = np.where(surest(candidates, margins(scores), quotas), labels, given)
    return Outcome(scores, rounds, codes)


def ridge(task: Task) -> Outcome:
    """The classifier alone, on the given labels alone."""
    rows = whitened(task.samples)
    nothing = sparse.csr_array((len(rows), len(rows)))
    scores = ridge_scores(rows, task.given, task.classes)
    return Outcome.single(shares(scores), nothing, nothing, of_directions=True)


def whitened(samples: Samples) -> Array:
    """Unit rows in which the strongest directions, such as a face's lighting, count for less."""

    def whiten() -> Array:
        rows = unit_rows(samples.components)
        power = np.square(rows).sum(axis=0)
        return unit_rows(rows / np.sqrt(power + WHITENING_FLOOR * power.mean() + 1e-30))

    return samples.remember("whitened", whiten)


def ridge_scores(rows: Array, labels: Array, classes: int) -> Array:
    """(n, k) from a fit in which classes weigh the same. A training row is left out of its own."""
    train = np.flatnonzero(labels != UNKNOWN)
    known, targets = rows[train], one_hot(labels[train], classes).astype(rows.dtype)
    weights = targets @ (len(train) / classes / np.maximum(targets.sum(axis=0), 1))
    weighted = known * weights[:, None]
    gram = weighted.T @ known + PENALTY * np.eye(rows.shape[1])
    influence = weighted @ np.linalg.inv(gram).astype(rows.dtype)
    scores = rows @ (influence.T @ targets)
    leverage = np.einsum("ij,ij->i", influence, known)[:, None]
    scores[train] = (scores[train] - leverage * targets) / (1 - leverage)
    return np.asarray(scores, dtype=np.float64)


def _balanced(scores: Array) -> Array:
    """Shares of each row, once every class has the same total."""
    return shares(shares(scores.T).T)


def _graph(task: Task) -> tuple[Graph, Sparse]:
    samples, monitor = task.samples, task.monitor
    codes = ActiveSet(samples.directions).solve(20, monitor=monitor.part(0, 0.5))
    whitened_codes = ActiveSet(whitened(samples)).solve(5, monitor=monitor.part(0.5, 1))
    both = codes.maximum(0).power(2) + whitened_codes.maximum(0).power(2)
    return Graph(affinity(both)), codes
