"""Flat colours for line art.

`ink` finds the lines, `page` cuts the page into small cells that no line crosses, `seeds` says
which cells the marks claim, and `merging` joins every other cell to one of those.
"""

from colorize_core.image.flats.fill import fill_all_regions
from colorize_core.image.flats.ink import looks_like_drawing
from colorize_core.image.flats.painter import FlatPainter
from colorize_core.image.flats.result import Flats

__all__ = ["FlatPainter", "Flats", "fill_all_regions", "looks_like_drawing"]
