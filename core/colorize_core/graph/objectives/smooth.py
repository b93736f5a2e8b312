"""Minimise the sum over edges of W_ij (F_i - F_j)^2: no unlabelled node has any response."""

import numpy as np

from colorize_core.compute import in_parallel
from colorize_core.graph.problem import Accuracy, Problem, Solution
from colorize_core.progress import Convergence, Monitor


def smooth(problem: Problem, monitor: Monitor) -> Solution:
    """One linear solve a channel, in the precision of the labels' values."""
    laplacian, prior = problem.laplacian, problem.prior
    nodes, known, softness = problem.labels
    if prior is None:
        screen = np.zeros(laplacian.size, known.dtype)
        # Starting from the mean makes labels of one value exact at once.
        values = np.repeat(known.mean(axis=1, keepdims=True), laplacian.size, axis=1)
    else:
        screen, values = prior.weight.copy(), prior.values.astype(known.dtype)
    pull = screen[nodes] * (values[:, nodes] - known)
    values[:, nodes] = known
    with np.errstate(divide="ignore"):
        screen[nodes] += 1 / softness
    inverse = laplacian.inverse(screen)

    def solve(channel: int) -> Convergence:
        excess = laplacian.apply(values[channel])
        excess[nodes] -= pull[channel]
        watcher = monitor.quiet() if channel else monitor
        correction, convergence = inverse.solve(excess, Accuracy(problem.tolerance), watcher)
        values[channel] -= correction
        return convergence

    return Solution(values, Convergence.worst(in_parallel(solve, range(len(known)))))
