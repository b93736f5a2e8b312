"""A first colour for every closed region."""

import colorsys

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.flats.basins import STEP
from colorize_core.image.flats.cells import divide_page
from colorize_core.image.flats.ink import find_ink
from colorize_core.image.strokes import Stroke
from colorize_core.progress import UNWATCHED, Monitor

MOST_REGIONS = 2000
NARROWEST = 3
DAB_RADIUS = 6


def fill_all_regions(image: Array, gap: int, monitor: Monitor = UNWATCHED) -> tuple[Stroke, ...]:
    """One dab in each closed region, each of its own colour, largest region first.

    Slivers no wider than the gap, such as those of hatching, get none and join a neighbour.
    """
    page = divide_page(find_ink(image), np.empty(0, np.intp), gap, monitor)
    clearance = page.height.take(page.summit) / STEP
    deepest = np.empty(page.room.max() + 1, np.intp)
    rising = np.argsort(clearance)
    deepest[page.room[rising]] = rising
    deepest = deepest[np.argsort(-np.bincount(page.room, page.area), kind="stable")]
    deepest = deepest[clearance[deepest] > max(gap / 2 + 1, NARROWEST)][:MOST_REGIONS]
    ys, xs = np.divmod(page.summit[deepest], image.shape[1])
    radii = np.minimum(clearance[deepest] / 2, DAB_RADIUS)
    return tuple(
        Stroke(((float(x) + 0.5, float(y) + 0.5, 1.0),), float(radius), _colour(index))
        for index, (x, y, radius) in enumerate(zip(xs, ys, radii, strict=True))
    )


def _colour(index: int) -> tuple[int, int, int]:
    """Light colours, spread evenly by steps that never fall into a cycle."""
    hue, saturation, value = (0.55 + index * np.array([0.618034, 0.414214, 0.732051])) % 1
    red, green, blue = colorsys.hsv_to_rgb(hue, 0.25 + 0.4 * saturation, 0.7 + 0.3 * value)
    return round(255 * red), round(255 * green), round(255 * blue)
