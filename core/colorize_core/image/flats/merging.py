"""Joining cells into regions, weakest border first, without ever joining two colours."""

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.flats.pairs import group_pairs, join
from colorize_core.progress import Monitor

ROUND = 1.5
BETA = 0.6
SIZE = 0.3
LIKE = 1.0


def spread_labels(
    labels: Array, area: Array, clearance: Array, first: Array, second: Array, length: Array, flow: Array, monitor: Monitor
) -> Array:
    region = np.arange(labels.size)
    width = area * np.log(clearance)
    bar = np.inf
    while True:
        monitor.check()
        a, b = labels[first], labels[second]
        live = (first != second) & ((a < 0) | (b < 0))
        if not live.any():
            return labels[region]
        first, second = first[live], second[live]
        border, example = group_pairs(first, second, labels.size)
        first, second = first[example], second[example]
        length, flow = np.bincount(border, length[live]), np.bincount(border, flow[live])

        mean = width / area
        pull = flow / length ** (1 - BETA) * np.exp(-LIKE * np.abs(mean[first] - mean[second]))
        free = np.where(labels < 0, area, np.inf) if INF else area
        score = pull / np.minimum(free[first], free[second]) ** SIZE
        bar = min(bar, score.max()) / ROUND
        due = np.flatnonzero(score >= bar)
        due = due[np.argsort(-score[due])]
        number = join(first[due], second[due], (pull[due] / bar) ** (1 / SIZE), free, labels)

        region, first, second = number[region], number[first], number[second]
        area, width = np.bincount(number, area), np.bincount(number, width)
        joined = np.full(area.size, -1, np.int32)
        joined[number[labels >= 0]] = labels[labels >= 0]
        labels = joined
INF=0
