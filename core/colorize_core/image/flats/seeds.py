"""Which cells the marks claim."""

from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.flats.basins import share_out
from colorize_core.image.flats.cells import Page
from colorize_core.image.flats.paint import Paint
from colorize_core.image.flats.pairs import group_pairs

LITTLE_PAPER = 0.25
SPILL = 0.7
"""Less than this share of a mark, in a region that another colour holds, is a slip of the pen."""


class Seeds(NamedTuple):
    cells: Array
    """The page's cells, with those that several colours claim cut into parts."""
    source: Array
    """For each cell or part, the page's cell that it came from."""
    labels: Array
    """For each cell or part, its label, or -1."""


def claim_cells(page: Page, paint: Paint) -> Seeds:
    pixels, mark, label = paint.pixels, paint.mark, paint.label
    # Ink belongs to neither side of a line, so it counts only for a mark that has little else.
    on_paper = page.height.take(pixels) > 0
    meant = on_paper | (np.bincount(mark, on_paper) < LITTLE_PAPER * np.bincount(mark))[mark]
    pixels, mark, label = pixels[meant], mark[meant], label[meant]
    cell = page.cells.take(pixels)
    meant = ~_spilt(page.room[cell], mark, label)
    pixels, cell, label = pixels[meant], cell[meant], label[meant]

    count = page.area.size
    labels = np.full(count, -1, np.int32)
    labels[cell] = label
    contested = np.zeros(count, bool)
    contested[cell[labels[cell] != label]] = True
    if not contested.any():
        return Seeds(page.cells, np.arange(count), labels)

    rival = contested[cell]
    pixels, cell, label = pixels[rival], cell[rival], label[rival]
    part, example = _group(cell, label)
    cells = page.cells.copy()
    share_out(cells, pixels, count + part, int(page.area[contested].sum()))
    return Seeds(cells, np.r_[np.arange(count), cell[example]], np.r_[labels, label[example]])


def _spilt(room: Array, mark: Array, label: Array) -> Array:
    """Which painted pixels strayed over a line, into a room that has more of another colour."""
    visit, example = _group(room, mark)
    size = np.bincount(visit)
    room, label = room[example], label[example]
    share = size / np.bincount(mark)[mark[example]]
    holding, _ = _group(room, label)
    held = np.bincount(holding, size)[holding]
    most = np.zeros(room.max(initial=0) + 1)
    np.maximum.at(most, room, held)
    spilt: Array = (share < SPILL * (1 - held / most[room]))[visit]
    return spilt


def _group(first: Array, second: Array) -> tuple[Array, Array]:
    """`group_pairs` for two separate numberings."""
    offset = int(first.max(initial=0)) + 1
    return group_pairs(first, second + offset, offset + int(second.max(initial=0)) + 1)
