"""The pixels that marks cover, kept up to date by redrawing only the strokes that changed."""

import math
from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.colouring import Region
from colorize_core.image.flats.layer import LEAVE_EMPTY, read_patches
from colorize_core.image.raster import stroke_owners
from colorize_core.image.strokes import Marks, Stroke


class Paint(NamedTuple):
    pixels: Array
    """The pixels that ask for a colour, as indices into the flattened page."""
    mark: Array
    """For each of those, the stroke or patch of the layer that covers it."""
    label: Array
    """For each of those, its row of `colours`. One past the last row asks for no fill."""
    colours: Array
    barrier: Array
    """The pixels under barrier strokes, in order."""


class PaintTracker:
    """Follows the marks on one page from one solve to the next."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self._shape = shape
        self._start_from(None)

    def update(self, marks: Marks) -> Paint:
        if marks.layer is not self._layer:
            self._start_from(marks.layer)
        self._redraw(marks.strokes)

        kinds = np.array(
            ["neutral" if tuple(rgb) == LEAVE_EMPTY else "colour" for rgb in self._patch_colours]
            + [stroke.kind for stroke in marks.strokes],
            str,
        )
        stroke_colours = np.array([stroke.colour for stroke in marks.strokes], np.uint8)
        every_colour = np.r_[self._patch_colours, stroke_colours.reshape(-1, 3)]
        coloured = kinds == "colour"
        colours, rows = np.unique(every_colour[coloured], axis=0, return_inverse=True)
        labels = np.full(kinds.size, len(colours), np.int32)
        labels[coloured] = rows.ravel()

        asks = (coloured | (kinds == "neutral"))[self._owners]
        mark = self._owners[asks]
        barrier = np.sort(self._pixels[(kinds == "barrier")[self._owners]])
        return Paint(self._pixels[asks], mark, labels[mark], colours, barrier)

    def _start_from(self, layer: Array | None) -> None:
        if layer is None:
            self._patches = np.broadcast_to(np.int32(-1), self._shape)
            self._patch_colours = np.empty((0, 3), np.uint8)
        else:
            self._patches, self._patch_colours = read_patches(layer)
        self._layer = layer
        self._strokes: tuple[Stroke, ...] = ()
        self._pixels = np.flatnonzero(self._patches >= 0)
        self._owners = self._patches[np.divmod(self._pixels, self._shape[1])]

    def _redraw(self, strokes: tuple[Stroke, ...]) -> None:
        shared = min(len(strokes), len(self._strokes))
        same = next((n for n in range(shared) if strokes[n] != self._strokes[n]), shared)
        box = self._bounds(self._strokes[same:] + strokes[same:])
        if min(box.shape) > 0:
            drawn = stroke_owners(strokes, 0, box)
            owners = np.where(drawn < 0, self._patches[box.slices], drawn + len(self._patch_colours))
            y, x = np.divmod(self._pixels, self._shape[1])
            kept = (y < box.top) | (y >= box.bottom) | (x < box.left) | (x >= box.right)
            y, x = np.nonzero(owners >= 0)
            self._pixels = np.r_[self._pixels[kept], (y + box.top) * self._shape[1] + x + box.left]
            self._owners = np.r_[self._owners[kept], owners[y, x]]
        self._strokes = strokes

    def _bounds(self, strokes: tuple[Stroke, ...]) -> Region:
        path = np.concatenate([np.empty((0, 3)), *(stroke.path for stroke in strokes)])
        if not path.size:
            return Region(0, 0, 0, 0)
        reach = path[:, 2].max() + 2
        (left, top), (right, bottom) = path[:, :2].min(0) - reach, path[:, :2].max(0) + reach
        return Region(
            max(math.floor(top), 0),
            max(math.floor(left), 0),
            min(math.ceil(bottom), self._shape[0]),
            min(math.ceil(right), self._shape[1]),
        )
