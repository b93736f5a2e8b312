"""Kernels between levels, after Dendy's black-box multigrid (1982).

Coarse points are the pixels of even row and column. `basis[a, b, I, J]` is the share of coarse
point (I, J) in the fine pixel at offset (a - 1, b - 1) from it. It is read from the operator, so
that it stops at the picture's edges. `start` and `stop` count coarse rows, without the border.
"""

import numpy as np

from colorize_core.compute import Array, kernel

# Kernels freeze the globals that they read, so these stay in the file whose edits clear the cache.
PAD = 2
TINY = np.float32(1e-20)
ZERO = np.float32(0)


@kernel
def interpolate_sides(w: Array, leak: Array, basis: Array, start: int, stop: int) -> None:
    """Fill in the pixels between two coarse points, by collapsing the stencil onto that line."""
    count = basis.shape[3] - 2 * PAD
    for row in range(start + PAD, stop + PAD):
        i = 2 * row - PAD
        basis[1, 1, row, PAD:-PAD] = 1
        east, own = w[0, i], leak[i]
        south_east, south_west, north_west, north_east = w[2, i], w[3, i], w[2, i - 1], w[3, i - 1]
        to_east, to_west = basis[1, 2, row], basis[1, 0, row]
        for k in range(count):
            j = 2 * k + 3
            left = max(east[2 * k + 2] + north_west[2 * k + 2] + south_west[j], ZERO)
            right = max(east[j] + north_east[j + 1] + south_east[j], ZERO)
            total = left + right + max(own[j], ZERO) + TINY
            to_east[k + 2], to_west[k + 3] = left / total, right / total

        north, north_west, north_east, own = w[1, i], w[2, i], w[3, i], leak[i + 1]
        south, south_east, south_west = w[1, i + 1], w[2, i + 1], w[3, i + 1]
        to_south, to_north = basis[2, 1, row], basis[0, 1, row + 1]
        for k in range(count):
            j = 2 * k + 2
            up = max(north[j] + north_west[2 * k + 1] + north_east[j + 1], ZERO)
            down = max(south[j] + south_east[j] + south_west[j], ZERO)
            total = up + down + max(own[j], ZERO) + TINY
            to_south[k + 2], to_north[k + 2] = up / total, down / total


@kernel
def interpolate_centres(w: Array, leak: Array, basis: Array, start: int, stop: int) -> None:
    """Fill in the pixels between four coarse points, so that their own equations hold."""
    count = basis.shape[3] - 2 * PAD
    around = np.empty((8, count), np.float32)
    for row in range(start + PAD, stop + PAD):
        i = 2 * row - PAD + 1
        for k in range(count):
            j, left = 2 * k + 3, 2 * k + 2
            weights = (
                w[2, i - 1, left], w[1, i - 1, j], w[3, i - 1, j + 1], w[0, i, left],
                w[0, i, j], w[3, i, j], w[1, i, j], w[2, i, j],
            )  # fmt: skip
            total = max(leak[i, j], ZERO) + TINY
            for side in range(8):
                total += max(weights[side], ZERO)
            for side in range(8):
                around[side, k] = max(weights[side], ZERO) / total
        for down in range(2):
            for right in range(2):
                a, b, columns = 2 - 2 * down, 2 - 2 * right, slice(PAD + right, None)
                corner = around[5 * down + 2 * right]
                level, upright = around[1 + 5 * down], around[3 + right]
                along, across = basis[1, b, row + down, columns], basis[a, 1, row + down, columns]
                out = basis[a, b, row + down, columns]
                for k in range(count):
                    out[k] = corner[k] + level[k] * along[k] + upright[k] * across[k]


@kernel
def coarsen(w: Array, leak: Array, basis: Array, coarse: Array, start: int, stop: int) -> None:
    """The Galerkin product: the weights of P' A P."""
    count = basis.shape[3] - 2 * PAD
    # Rows of the fine stencil, split by column so that every loop below is contiguous.
    split = np.empty((4, 4, 5, count), np.float32)
    image = np.empty((4, 5, count), np.float32)
    for row in range(start + PAD, stop + PAD):
        top = 2 * row - PAD - 2
        for plane in range(4):
            for a in range(4):
                for b in range(5):
                    _every_other(w[plane, top + a, b:], split[plane, a, b])

        # A times the basis function, on the pixels that it shares with later coarse points.
        image[:] = 0
        for a in range(3):
            for b in range(3):
                share, own = basis[a, b, row, PAD:], image[a, b + 1]
                _every_other(leak[top + a + 1, b + 1 :], split[0, 0, 0])
                _add_product(own, split[0, 0, 0], share)
                for plane, down, right in ((0, 0, 1), (1, 1, 0), (2, 1, 1), (3, 1, -1)):
                    for sign in (1, -1):
                        y, x = a + sign * down, b + 1 + sign * right
                        edge = split[plane, a + 1, b + 1] if sign > 0 else split[plane, y + 1, x]
                        _add_product(own, edge, share)
                        if y >= 0:
                            _subtract_product(image[y, x], edge, share)

        for plane, down, right in ((0, 0, 1), (1, 1, 0), (2, 1, 1), (3, 1, -1)):
            out = coarse[plane, row, PAD:-PAD]
            for a in range(3):
                for b in range(3):
                    y, x = 2 * down + a, 2 * right + b + 1
                    if y < 4 and 0 <= x < 5:
                        _subtract_product(out, image[y, x], basis[a, b, row + down, PAD + right :])


@kernel
def _every_other(source: Array, out: Array) -> None:
    for k in range(len(out)):
        out[k] = source[2 * k]


@kernel
def _add_product(out: Array, a: Array, b: Array) -> None:
    for k in range(len(out)):
        out[k] += a[k] * b[k]


@kernel
def _subtract_product(out: Array, a: Array, b: Array) -> None:
    for k in range(len(out)):
        out[k] -= a[k] * b[k]


@kernel
def restrict(basis: Array, fine: Array, coarse: Array, start: int, stop: int) -> None:
    """coarse = P' fine."""
    for row in range(start + PAD, stop + PAD):
        out = coarse[row, PAD:-PAD]
        out[:] = 0
        for a in range(3):
            line = fine[2 * row - PAD - 1 + a]
            left, middle, right = basis[a, 0, row], basis[a, 1, row], basis[a, 2, row]
            for k in range(len(out)):
                out[k] += (
                    left[k + 2] * line[2 * k + 1]
                    + middle[k + 2] * line[2 * k + 2]
                    + right[k + 2] * line[2 * k + 3]
                )


@kernel
def prolong(basis: Array, coarse: Array, fine: Array, start: int, stop: int) -> None:
    """fine += P coarse."""
    for row in range(start + PAD, stop + PAD):
        for a, source, below in ((1, row, 0), (2, row, 1), (0, row + 1, 1)):
            line, values = fine[2 * row - PAD + below], coarse[source]
            left, middle, right = basis[a, 0, source], basis[a, 1, source], basis[a, 2, source]
            for k in range(len(values) - 2 * PAD):
                line[2 * k + 2] += middle[k + 2] * values[k + 2]
                line[2 * k + 3] += right[k + 2] * values[k + 2] + left[k + 3] * values[k + 3]
