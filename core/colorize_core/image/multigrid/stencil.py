"""Kernels on one level: applying the stencil, relaxing, and the vector steps of the iteration.

Each works on the rows from `start` to `stop`, counted without the border. Inner loops run from 0
with constant offsets, which lets the compiler drop index checks and vectorise them.
"""

import numpy as np

from colorize_core.compute import Array, kernel

PAD = 2
EAST, SOUTH, SOUTH_EAST, SOUTH_WEST = range(4)
TINY = np.float32(1e-20)


def padded(shape: tuple[int, ...], dtype: type = np.float32) -> Array:
    """Zeros, with the last two axes grown by the border."""
    return np.zeros((*shape[:-2], shape[-2] + 2 * PAD, shape[-1] + 2 * PAD), dtype)


def interior(array: Array) -> Array:
    return array[..., PAD:-PAD, PAD:-PAD]


@kernel
def multiply_row(w: Array, leak: Array, x: Array, i: int, out: Array) -> None:
    above, here, below = x[i - 1], x[i], x[i + 1]
    east, south, south_east, south_west = w[0, i], w[1, i], w[2, i], w[3, i]
    north, north_west, north_east, own = w[1, i - 1], w[2, i - 1], w[3, i - 1], leak[i]
    for column in range(len(here) - 2 * PAD):
        j = column + PAD
        centre = here[j]
        out[j] = (
            own[j] * centre
            + east[j] * (centre - here[j + 1])
            + east[column + 1] * (centre - here[column + 1])
            + south[j] * (centre - below[j])
            + north[j] * (centre - above[j])
            + south_east[j] * (centre - below[j + 1])
            + north_west[column + 1] * (centre - above[column + 1])
            + south_west[j] * (centre - below[column + 1])
            + north_east[j + 1] * (centre - above[j + 1])
        )


@kernel
def multiply(w: Array, leak: Array, x: Array, out: Array, start: int, stop: int) -> float:
    """out = A x. Returns x . out."""
    total = 0.0
    for i in range(start + PAD, stop + PAD):
        multiply_row(w, leak, x, i, out[i])
        total += _dot_row(x[i], out[i])
    return total


@kernel
def residual(w: Array, leak: Array, x: Array, b: Array, out: Array, start: int, stop: int) -> None:
    """out = b - A x."""
    for i in range(start + PAD, stop + PAD):
        row, wanted = out[i], b[i]
        multiply_row(w, leak, x, i, row)
        for j in range(len(row)):
            row[j] = wanted[j] - row[j]


@kernel
def relax(
    w: Array, leak: Array, x: Array, b: Array, parity: int, first: int, start: int, stop: int
) -> None:
    """Gauss-Seidel on the rows of one `parity`: columns of parity `first`, then the others.

    Both half-steps are computed for every column and the right one kept, since a contiguous loop
    of twice the length is faster than a strided one.
    """
    width = x.shape[1]
    rest, scale = np.zeros(width, np.float32), np.zeros(width, np.float32)
    early = np.zeros(width, np.float32)
    for i in range(start + PAD + (start + parity) % 2, stop + PAD, 2):
        above, here, below, wanted = x[i - 1], x[i], x[i + 1], b[i]
        east, south, south_east, south_west = w[0, i], w[1, i], w[2, i], w[3, i]
        north, north_west, north_east, own = w[1, i - 1], w[2, i - 1], w[3, i - 1], leak[i]
        for column in range(width - 2 * PAD):
            j, left = column + PAD, column + 1
            rest[j] = (
                wanted[j]
                + south[j] * below[j]
                + north[j] * above[j]
                + south_east[j] * below[j + 1]
                + north_west[left] * above[left]
                + south_west[j] * below[left]
                + north_east[j + 1] * above[j + 1]
            )
            diagonal = own[j] + east[j] + east[left] + south[j] + north[j]
            diagonal += south_east[j] + north_west[left] + south_west[j] + north_east[j + 1]
            scale[j] = np.float32(1) / (abs(diagonal) + TINY)
        for column in range(width - 2 * PAD):
            j, left = column + PAD, column + 1
            early[j] = (rest[j] + east[j] * here[j + 1] + east[left] * here[left]) * scale[j]
        for column in range(width - 2 * PAD):
            j, left = column + PAD, column + 1
            late = (rest[j] + east[j] * early[j + 1] + east[left] * early[left]) * scale[j]
            kept = early[j]
            here[j] = kept if np.int32(column & 1) == np.int32(first) else late


@kernel
def _dot_row(a: Array, b: Array) -> float:
    total = np.float32(0)
    for j in range(len(a)):
        total += a[j] * b[j]
    return float(total)


@kernel
def dot(a: Array, b: Array, start: int, stop: int) -> float:
    total = 0.0
    for i in range(start + PAD, stop + PAD):
        total += _dot_row(a[i], b[i])
    return total


@kernel
def turn(direction: Array, z: Array, keep: float, start: int, stop: int) -> None:
    """direction = z + keep * direction."""
    for i in range(start + PAD, stop + PAD):
        old, new = direction[i], z[i]
        for j in range(len(old)):
            old[j] = new[j] + np.float32(keep) * old[j]


@kernel
def advance(
    x: Array, r: Array, direction: Array, image: Array, step: float, start: int, stop: int
) -> float:
    """x += step * direction and r -= step * image. Returns the squared change in x."""
    total = 0.0
    for i in range(start + PAD, stop + PAD):
        answer, left, along, mapped = x[i], r[i], direction[i], image[i]
        for j in range(len(answer)):
            answer[j] += np.float32(step) * along[j]
            left[j] -= np.float32(step) * mapped[j]
        total += _dot_row(along, along)
    return total * step * step
