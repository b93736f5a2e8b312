"""How alike two cells are: a sum of three exponential kernels, each with its own view of a cell."""

from collections.abc import Sequence

import numpy as np

from colorize_core.compute import Array, in_bands, kernel

# Fitted to the even-numbered Kodak photos and nine others. The first kernel looks mostly at place,
# the second at tone, and the third at texture. Each row is one feature's inverse widths.
SHARES = np.array([0.13, 0.51, 0.36], np.float32)
INVERSE_WIDTHS = {
    "row": (5.33, 1.0, 0.68),
    "column": (5.65, 0.57, 0.02),
    "tone": (0.8, 4.88, 1.42),
    "surround": (2.19, 0.68, 0.67),
    "edge": (0.44, 3.5, 0.77),
    "rough_near": (0.33, 4.2, 1.87),
    "rough_around": (0.29, 3.41, 4.43),
    "rough_far": (8.96, 1.43, 5.42),
    "slant": (0.17, 2.79, 0.21),
    "fineness": (0.32, 2.98, 4.83),
    "objects": (0.05, 0.18, 0.36),
}
MOST_CELLS = 1500


class Likeness:
    """Keeps the rows that were last asked for, since a new stroke adds only a few."""

    def __init__(self, features: dict[str, Array], reach: float) -> None:
        planes = {name: np.atleast_2d(values) for name, values in features.items()}
        names = [name for name, values in planes.items() for _ in values]
        self._features = np.vstack(list(planes.values()), dtype=np.float32)
        self._weights = np.array([INVERSE_WIDTHS[name] for name in names], np.float32)
        self._weights[np.isin(names, ["row", "column"])] *= 4 ** (1 - 2 * reach)
        self._weights **= 2
        count = self._features.shape[1]
        self._rows = np.empty((min(MOST_CELLS, count), count), np.float32)
        self._held = np.full(len(self._rows), -1)

    def of(self, cells: Array) -> Array:
        """(len(cells), all cells)"""
        rows = np.empty((len(cells), self._features.shape[1]), np.float32)
        self._fill(cells, np.arange(len(cells)), rows)
        return rows

    def of_mixtures(self, cells: Array, shares: Array, starts: Array) -> Array:
        """A row for each run of `cells` between two `starts`: the sum of theirs, times `shares`."""
        slots = self._slots(cells)
        mixed = np.zeros((len(starts) - 1, self._rows.shape[1]), np.float32)
        arguments = (self._rows, slots, shares.astype(np.float32), starts, mixed)
        in_bands(_mix, len(mixed), mixed.size // 8, *arguments)
        return mixed

    def _slots(self, cells: Array) -> Array:
        new = np.setdiff1d(cells, self._held)
        free = np.flatnonzero(~np.isin(self._held, cells))[: len(new)]
        self._fill(new, free, self._rows)
        self._held[free] = new
        order = np.argsort(self._held)
        return np.asarray(order[np.searchsorted(self._held, cells, sorter=order)])

    def _fill(self, cells: Sequence[int] | Array, slots: Array, rows: Array) -> None:
        arguments = (self._features, self._weights, SHARES, np.asarray(cells, np.intp), slots, rows)
        in_bands(_compare, len(cells), len(cells) * rows.shape[1], *arguments)


@kernel
def _compare(
    features: Array,
    weights: Array,
    shares: Array,
    cells: Array,
    slots: Array,
    rows: Array,
    start: int,
    stop: int,
) -> None:
    count = features.shape[1]
    squares = np.empty((3, count), np.float32)
    first, second, third = squares[0], squares[1], squares[2]
    for k in range(start, stop):
        squares[:] = 0
        for feature in range(len(features)):
            values, own = features[feature], features[feature, cells[k]]
            a, b, c = weights[feature]
            for j in range(count):
                square = (values[j] - own) * (values[j] - own)
                first[j] += a * square
                second[j] += b * square
                third[j] += c * square
        out, (a, b, c) = rows[slots[k]], shares
        for j in range(count):
            out[j] = a * _decay(first[j]) + b * _decay(second[j]) + c * _decay(third[j])


@kernel
def _decay(square: float) -> float:
    """exp(-sqrt(square)), by a series, since exp does not vectorise."""
    one = np.float32(1)
    t = min(np.sqrt(square) * np.float32(1 / 16), one)
    t = one / (one + t * (one + t * (np.float32(1 / 2) + t * np.float32(1 / 6))))
    for _ in range(4):
        t *= t
    return t  # type: ignore[no-any-return]


@kernel
def _mix(
    rows: Array, slots: Array, shares: Array, starts: Array, mixed: Array, start: int, stop: int
) -> None:
    for mixture in range(start, stop):
        out = mixed[mixture]
        for k in range(starts[mixture], starts[mixture + 1]):
            row, share = rows[slots[k]], shares[k]
            for j in range(len(out)):
                out[j] += share * row[j]
