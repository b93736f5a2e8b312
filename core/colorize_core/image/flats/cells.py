"""The page as a graph of small cells that no line crosses: all that strokes do not change."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colorize_core.compute import Array, in_bands
from colorize_core.image.flats.basins import STEP, climb, point_uphill, signed_distance
from colorize_core.image.flats.ink import Ink
from colorize_core.image.flats.pairs import components, group_pairs
from colorize_core.progress import Monitor

NO_NECK = 0.8
TILE = 24
BARE = 0.3
POWER = 2.0
DARKP = 1.0
GAP_FLOW = 0.1
CAP = 8.0


class Borders(NamedTuple):
    """One entry for each pair of cells that touch."""

    inside: Array
    """A pixel on the border, as an index into the flattened page."""
    outside: Array
    """Its neighbour in the other cell."""
    length: Array
    flow: Array
    """How freely colour crosses: the length on bare paper, and far less under heavy ink."""


@dataclass(frozen=True)
class Page:
    cells: Array
    """(H, W) int32: each pixel's cell."""
    height: Array
    """(H, W): `signed_distance` from the lines, so positive on paper."""
    area: Array
    summit: Array
    """Each cell's pixel that is farthest from the lines."""
    room: Array
    """For each cell, the closed region that it is part of once gaps are shut."""
    borders: Borders


def divide_page(ink: Ink, barrier: Array, gap: int, monitor: Monitor) -> Page:
    """`barrier` lists the pixels of lines that nothing crosses."""
    lines = ink.lines.copy()
    lines.flat[barrier] = True
    height = signed_distance(lines)
    monitor.report(0.3)
    basins, summits = _basins(height)
    monitor.report(0.6)

    widest_gap = STEP * (gap + 2) / 2 if gap else 0
    inside, outside = _crossings(basins, barrier)
    merged = _join_ridges(basins, summits, height, inside, outside, widest_gap)
    cells = merged[basins]
    count = int(merged.max()) + 1
    summit = np.empty(count, np.intp)
    rising = np.argsort(height.take(summits))
    summit[merged[rising]] = summits[rising]
    monitor.report(0.8)

    apart = cells.take(inside) != cells.take(outside)
    inside, outside = inside[apart], outside[apart]
    border, example = group_pairs(cells.take(inside), cells.take(outside), count)
    neck = np.zeros(example.size, np.int16)
    np.maximum.at(neck, border, np.minimum(height.take(inside), height.take(outside)))
    is_open = neck > widest_gap
    flow = _flow(ink.darkness, height, inside, outside)
    flow = np.where(is_open[border], flow, np.minimum(flow, GAP_FLOW))
    borders = Borders(
        inside[example], outside[example], np.bincount(border), np.bincount(border, flow)
    )
    room = components(
        cells.take(borders.inside[is_open]), cells.take(borders.outside[is_open]), count
    )
    return Page(cells, height, np.bincount(merged, np.bincount(basins.ravel())), summit, room, borders)


def _basins(height: Array) -> tuple[Array, Array]:
    """Each pixel's basin, and each basin's summit."""
    uphill = np.empty(height.shape, np.int32)
    in_bands(point_uphill, len(height), height.size, height, uphill)
    summits = np.flatnonzero(uphill.ravel() == np.arange(uphill.size, dtype=np.int32))
    climb(uphill.ravel())
    number = np.empty(uphill.size, np.int32)
    number[summits] = np.arange(summits.size)
    return number[uphill], summits


def _crossings(basins: Array, barrier: Array) -> tuple[Array, Array]:
    """The pairs of neighbouring pixels that lie in different basins, and not on a barrier."""
    columns = basins.shape[1]
    flat = basins.ravel()
    across = np.flatnonzero(flat[:-1] != flat[1:])
    across = across[across % columns != columns - 1]
    down = np.flatnonzero(flat[:-columns] != flat[columns:])
    inside, outside = np.r_[across, down], np.r_[across + 1, down + columns]
    free = np.ones(flat.size, bool)
    free[barrier] = False
    passable = free[inside] & free[outside]
    return inside[passable], outside[passable]


def _join_ridges(
    basins: Array, summits: Array, height: Array, inside: Array, outside: Array, widest_gap: float
) -> Array:
    """Each basin's cell. A ridge has many summits, with no real neck between them."""
    neck = np.minimum(height.take(inside), height.take(outside))
    first, second = basins.take(inside), basins.take(outside)
    peak = height.take(summits)
    level = neck >= NO_NECK * np.maximum(peak[first], peak[second])
    # A narrow ridge may run straight through a gap, so it is cut into short lengths.
    y, x = np.divmod(summits, basins.shape[1])
    tile = y // TILE * basins.shape[1] + x // TILE
    joined = level & ((neck > widest_gap) | (tile[first] == tile[second]))
    return components(first[joined], second[joined], summits.size)


def _flow(darkness: Array, height: Array, inside: Array, outside: Array) -> Array:
    """How freely colour passes between neighbouring pixels, by the weight of the line there."""
    depth = np.maximum(-height.take(inside), 0) + np.maximum(-height.take(outside), 0)
    weight = np.clip(depth / STEP, 1, CAP) * np.maximum(darkness.take(inside), darkness.take(outside))**DARKP
    flow: Array = (1 + weight / BARE) ** -POWER
    return flow
