"""Minimise the sum over edges of W_ij (F_i - F_j)^2: no unlabelled node has any response."""

import numpy as np

from colorize_core.compute import Array, in_parallel
from colorize_core.graph.problem import Accuracy, Problem, Solution
from colorize_core.progress import Convergence, Monitor

SKETCHY = 0.2


def smooth(problem: Problem, monitor: Monitor, sketch_from: Array | None = None) -> Solution:
    """One linear solve a channel, in the precision of the labels' values.

    Given an earlier answer to `sketch_from`, it takes only the first few steps from there.
    """
    laplacian, prior = problem.laplacian, problem.prior
    nodes, known, softness = problem.labels
    if prior is None:
        screen = np.zeros(laplacian.size, known.dtype)
        # Starting from the mean makes labels of one value exact at once.
        values = np.repeat(known.mean(axis=1, keepdims=True), laplacian.size, axis=1)
    else:
        screen, values = prior.weight.copy(), prior.values.astype(known.dtype)
    pull = screen[nodes] * (values[:, nodes] - known)
    accuracy, lag = Accuracy(problem.tolerance), None
    if sketch_from is not None:
        lag, values = screen * (values - sketch_from), sketch_from.copy()
        accuracy, lag[:, nodes] = accuracy._replace(fraction=SKETCHY), 0
    values[:, nodes] = known
    with np.errstate(divide="ignore"):
        screen[nodes] += 1 / softness
    inverse = laplacian.inverse(screen)

    def solve(channel: int) -> Convergence:
        excess = laplacian.apply(values[channel])
        excess[nodes] -= pull[channel]
        if lag is not None:
            excess -= lag[channel]
        watcher = monitor.quiet() if channel else monitor
        correction, convergence = inverse.solve(excess, accuracy, watcher)
        values[channel] -= correction
        return convergence

    return Solution(values, Convergence.worst(in_parallel(solve, range(len(known)))))
