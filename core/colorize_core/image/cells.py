"""Pixels merged into cells, each a square of the picture and a band of luma within it."""

import math
from typing import TYPE_CHECKING

import numpy as np

from colorize_core.compute import Array, kernel
from colorize_core.image.bilateral import OFFSETS, bilateral_stencil
from colorize_core.options import Settings

if TYPE_CHECKING:
    from colorize_core.graph.laplacian import Weights


class Cells:
    """About `squares` squares by `bands` bands, less the cells that hold no pixel."""

    def __init__(self, luma: Array, squares: int, bands: int) -> None:
        rows, columns = luma.shape
        self.side = math.ceil(max(math.sqrt(luma.size / squares), max(rows, columns) / squares))
        across = math.ceil(columns / self.side)
        self.index = np.empty(luma.shape, np.int32)
        """The cell of each pixel."""
        numbers = np.full((math.ceil(rows / self.side), across, bands), -1, np.int32)
        totals = np.zeros((numbers.size, 4))
        totals = totals[
            : _assign(np.ascontiguousarray(luma), self.side, numbers, self.index, totals)
        ]
        self.sizes: Array = totals[:, 0]
        self.row, self.column, self.luma = (totals[:, 1:] / totals[:, :1]).T

    def __len__(self) -> int:
        return len(self.sizes)

    def mean(self, values: Array) -> Array:
        """The mean of an (H, W) array in each cell."""
        return np.asarray(np.bincount(self.index.ravel(), values.ravel()) / self.sizes)

    def graph(self, stencil: Array) -> "Weights":
        """The pixel graph with its cells merged; the weight within a cell is on the diagonal."""
        from scipy import sparse

        rows, columns = self.index.shape
        half = sparse.diags_array(self.sizes / 2)
        for plane, (down, right) in enumerate(OFFSETS):
            first, last = max(-right, 0), columns - max(right, 0)
            here = self.index[: rows - down, first:last].ravel()
            there = self.index[down:, first + right : last + right].ravel()
            weights = stencil[plane, 2 : rows + 2 - down, first + 2 : last + 2].ravel()
            half += sparse.csr_array((weights.astype(np.float64), (here, there)), shape=half.shape)
        return (half + half.T).tocsr()


def cell_graph(luma: Array, squares: int = 600, bands: int = 8) -> tuple[Array, "Weights"]:
    """Each pixel's cell, and the graph of those cells."""
    cells = Cells(luma, squares, bands)
    return cells.index, cells.graph(bilateral_stencil(luma, Settings()))


@kernel
def _assign(luma: Array, side: int, numbers: Array, index: Array, totals: Array) -> int:
    """Number the cells as they are met, and total their pixels, rows, columns and luma."""
    count, bands = 0, numbers.shape[2]
    for i in range(luma.shape[0]):
        for square in range(numbers.shape[1]):
            numbered = numbers[i // side, square]
            for j in range(square * side, min((square + 1) * side, luma.shape[1])):
                band = min(max(int(luma[i, j] * bands), 0), bands - 1)
                if numbered[band] < 0:
                    numbered[band] = count
                    count += 1
                cell = index[i, j] = numbered[band]
                totals[cell, 0] += 1
                totals[cell, 1] += i
                totals[cell, 2] += j
                totals[cell, 3] += luma[i, j]
    return count
