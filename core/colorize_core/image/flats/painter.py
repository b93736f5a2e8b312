"""One drawing, many solves."""

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.flats.basins import STEP
from colorize_core.image.flats.cells import Page, divide_page
from colorize_core.image.flats.ink import Ink, find_ink
from colorize_core.image.flats.merging import spread_labels
from colorize_core.image.flats.paint import PaintTracker
from colorize_core.image.flats.result import Flats, InkLevels
from colorize_core.image.flats.seeds import claim_cells
from colorize_core.image.strokes import Marks
from colorize_core.options import Settings
from colorize_core.progress import UNWATCHED, Monitor


class FlatPainter:
    """Lays flat colours under one drawing. Use it from one thread at a time.

    The page is divided into cells once, and again only when the gap or a barrier changes.
    """

    def __init__(self, image: Array) -> None:
        self._image = image
        self._tracker = PaintTracker(image.shape[:2])
        self._ink: Ink | None = None
        self._page: tuple[tuple[int, bytes], Page] | None = None
        self._levels: dict[bool, InkLevels] = {}

    def solve(self, marks: Marks, settings: Settings, monitor: Monitor = UNWATCHED) -> Flats:
        paint = self._tracker.update(marks)
        monitor.report(0.1)
        page = self._divided(settings.gap, paint.barrier, monitor.part(0.1, 0.9))
        seeds = claim_cells(page, paint)
        b = page.borders
        clearance = np.maximum(page.height.take(page.summit) / STEP, 1)
        labels = spread_labels(seeds.labels, page.area[seeds.source], clearance[seeds.source], seeds.cells.take(b.inside), seeds.cells.take(b.outside), b.length, b.flow, monitor)
        labels[labels == len(paint.colours)] = -1
        if settings.keep_colours not in self._levels:
            self._levels[settings.keep_colours] = InkLevels(self._image, settings.keep_colours)
        monitor.report(1)
        return Flats(self._levels[settings.keep_colours], seeds.cells, labels, paint.colours)

    def _divided(self, gap: int, barrier: Array, monitor: Monitor) -> Page:
        key = gap, barrier.tobytes()
        if self._ink is None:
            self._ink = find_ink(self._image)
        if self._page is None or self._page[0] != key:
            monitor.report(0.3)
            self._page = key, divide_page(self._ink, barrier, gap, monitor.part(0.3, 1))
        return self._page[1]
