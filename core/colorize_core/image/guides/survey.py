"""The picture as the guides see it: one small size whatever the scan's, merged into cells."""

import math

import numpy as np
from PIL import Image

from colorize_core.compute import Array
from colorize_core.image.cells import Cells

PIXELS, SQUARES, BANDS = 44_000, 1500, 16


class Survey:
    def __init__(self, luma: Array) -> None:
        self.luma = luma
        shrink = min(math.sqrt(PIXELS / luma.size), 1)
        self.small = resized(luma, *(max(round(side * shrink), 1) for side in luma.shape))
        self.cells = Cells(self.small, SQUARES, BANDS)
        self.index = self.cells.locate(luma).ravel()
        """The cell of each pixel of `luma`."""
        self.pixel_area = PIXELS / luma.size
        """The area of a pixel of `luma`, in the units that the guides' constants use."""

    def centres(self) -> Array:
        """(2, cells): the row and column of `luma` at the middle of each cell."""
        scale = np.divide(self.luma.shape, self.small.shape)[:, None]
        return np.asarray((np.array([self.cells.row, self.cells.column]) + 0.5) * scale, np.intp)


def resized(plane: Array, rows: int, columns: int) -> Array:
    picture = Image.fromarray(plane.astype(np.float32, copy=False))
    return np.array(picture.resize((columns, rows), Image.Resampling.LANCZOS))
