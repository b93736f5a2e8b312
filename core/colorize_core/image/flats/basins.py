"""A watershed of the distance from the lines, whose basins meet under ink and across gaps."""

import numpy as np

from colorize_core.compute import Array, kernel

# Whole-number lengths of a straight and a diagonal step.
STEP = 5
DIAGONAL = 7
FAR = 30_000


@kernel
def signed_distance(lines: Array) -> Array:
    """int16, in `STEP`s a pixel: on paper the distance to ink, on ink minus that to paper."""
    rows, columns = lines.shape
    distance = np.full((rows, columns), FAR, np.int16)
    for way in (1, -1):
        for row in range(rows):
            y = row if way > 0 else rows - 1 - row
            for column in range(columns):
                x = column if way > 0 else columns - 1 - column
                best = int(distance[y, x])
                for dy, dx in ((0, -1), (-1, -1), (-1, 0), (-1, 1)):
                    v, u = y + way * dy, x + way * dx
                    if 0 <= v < rows and 0 <= u < columns:
                        before = distance[v, u] if lines[v, u] == lines[y, x] else 0
                        best = min(best, before + (DIAGONAL if dy and dx else STEP))
                distance[y, x] = best
    for y in range(rows):
        for x in range(columns):
            if lines[y, x]:
                distance[y, x] = -distance[y, x]
    return distance


@kernel
def point_uphill(height: Array, uphill: Array, start: int, stop: int) -> None:
    """Fill rows of `uphill` with each pixel's steepest neighbour, or itself at a summit."""
    rows, columns = height.shape
    for y in range(start, stop):
        for x in range(columns):
            here = height[y, x]
            steepest, target = 0, y * columns + x
            for v in range(max(y - 1, 0), min(y + 2, rows)):
                for u in range(max(x - 1, 0), min(x + 2, columns)):
                    diagonal = v != y and u != x
                    if diagonal and here > 0 and height[y, u] < 0 and height[v, x] < 0:
                        continue  # would slip between two pixels of a slanted line
                    slope = (height[v, u] - here) * (STEP if diagonal else DIAGONAL)
                    # Level ground drains to its first pixel, so that it makes few summits.
                    if slope > steepest or (slope == steepest == 0 and v * columns + u < target):
                        steepest, target = slope, v * columns + u
            uphill[y, x] = target


@kernel
def climb(uphill: Array) -> None:
    """Replace each entry of the flat array `uphill` with the summit that it leads to."""
    for pixel in range(uphill.size):
        summit = uphill[pixel]
        while uphill[summit] != summit:
            summit = uphill[summit]
        step = pixel
        while uphill[step] != summit:
            following = uphill[step]
            uphill[step] = summit
            step = following


@kernel
def share_out(cells: Array, pixels: Array, parts: Array, room: int) -> None:
    """Grow each of `parts` from its pixel through the cell that holds it, in place.

    Parts are numbered above every cell. `room` is at least the area of the cells concerned.
    """
    rows, columns = cells.shape
    queue = np.empty((room, 3), np.int32)
    for index in range(pixels.size):
        y, x = divmod(pixels[index], columns)
        queue[index, 0], queue[index, 1], queue[index, 2] = y, x, cells[y, x]
        cells[y, x] = parts[index]
    # Diagonal steps lag a wave behind straight ones every other time, so fronts stay round.
    older, first, end, wave = 0, 0, pixels.size, 0
    while older < end:
        last = end
        for index in range(older if wave % 2 else first, last):
            y, x, cell = queue[index, 0], queue[index, 1], queue[index, 2]
            for v in range(max(y - 1, 0), min(y + 2, rows)):
                for u in range(max(x - 1, 0), min(x + 2, columns)):
                    if cells[v, u] == cell and (wave % 2 or v == y or u == x):
                        cells[v, u] = cells[y, x]
                        queue[end, 0], queue[end, 1], queue[end, 2] = v, u, cell
                        end += 1
        older = last if wave % 2 else first
        first, wave = last, wave + 1
