"""Solved flats, drawn at any scale or handed over as layers."""

from dataclasses import dataclass, field

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.colouring import Region, level_shape
from colorize_core.image.yuv import from_unit, luma, to_unit
from colorize_core.progress import UNWATCHED, Convergence, Monitor

PREVIEW_PIXELS = 600_000
BAND_PIXELS = 250_000


class InkLevels:
    """The drawing in its own dtype, at full size and halved down to the preview."""

    def __init__(self, image: Array, keep_colours: bool) -> None:
        grey = image.ndim == 3 and not keep_colours
        self.levels = [from_unit(luma(image), image.dtype) if grey else image]
        while self.levels[-1].shape[0] * self.levels[-1].shape[1] > PREVIEW_PIXELS:
            self.levels.append(_halved(self.levels[-1]))


@dataclass(frozen=True, eq=False)
class Flats:
    """A `Colouring` in which every pixel has one stroke's colour, or none, under the ink."""

    _ink: InkLevels
    _cells: Array
    _labels: Array
    _colours: Array
    convergence: Convergence = field(default_factory=Convergence)
    notes: tuple[str, ...] = ()

    @property
    def preview_level(self) -> int:
        return len(self._ink.levels) - 1

    def render(
        self, level: int = 0, region: Region | None = None, monitor: Monitor = UNWATCHED
    ) -> Array:
        """The ink multiplied over the flats, which are white where they are empty."""
        region = region or Region.whole(level_shape(self._cells.shape, level))
        ink = np.atleast_3d(self._ink.levels[level][region.slices])
        cells = self._cells[:: 1 << level, :: 1 << level][region.slices]
        cell_colours = to_unit(np.r_[self._colours, np.full((1, 3), 255, np.uint8)])[self._labels]
        picture = np.empty((*region.shape, 3), ink.dtype)
        step = BAND_PIXELS // max(region.shape[1], 1) + 1
        for top in range(0, len(picture), step):
            monitor.report(top / len(picture))
            band = slice(top, top + step)
            flat = cell_colours.take(cells[band], axis=0)
            picture[band] = from_unit(flat * to_unit(ink[band]), ink.dtype)
        return picture

    def render_bare(
        self, level: int = 0, region: Region | None = None, monitor: Monitor = UNWATCHED
    ) -> Array:
        """As `render`, with the ink hidden."""
        monitor.check()
        region = region or Region.whole(level_shape(self._cells.shape, level))
        cells = self._cells[:: 1 << level, :: 1 << level][region.slices]
        cell_colours = to_unit(np.r_[self._colours, np.full((1, 3), 255, np.uint8)])[self._labels]
        return from_unit(cell_colours, self._ink.levels[0].dtype).take(cells, axis=0)

    def layers(self, monitor: Monitor = UNWATCHED) -> tuple[Array, Array, Array]:
        """The ink, each pixel's label, and the (n, 3) uint8 colours that the labels index.

        The ink has the image's dtype, and is (H, W) unless a colour drawing keeps its colours.
        Label -1 is left empty. Every colour occurs.
        """
        monitor.check()
        used = np.unique(self._labels[self._labels >= 0])
        labels = np.where(self._labels < 0, -1, np.searchsorted(used, self._labels))
        return self._ink.levels[0], labels.astype(np.int32)[self._cells], self._colours[used]


def _halved(ink: Array) -> Array:
    odd = [(0, ink.shape[0] % 2), (0, ink.shape[1] % 2), (0, 0)]
    even = np.pad(ink, odd[: ink.ndim], "edge")
    total = sum(to_unit(even[y::2, x::2]) for y in (0, 1) for x in (0, 1))
    return from_unit(np.asarray(total) / 4, ink.dtype)
