"""One image, many solves: the pipeline behind the window, the command line and the API."""

from functools import cached_property
from typing import TYPE_CHECKING

from colorize_core.compute import Array
from colorize_core.image.colouring import Colouring
from colorize_core.image.pyramid import base_level
from colorize_core.image.strokes import Marks
from colorize_core.options import Settings
from colorize_core.progress import UNWATCHED, Monitor

if TYPE_CHECKING:
    from colorize_core.image.flats import FlatPainter
    from colorize_core.image.guides.doubt import Doubt
    from colorize_core.image.photo import PhotoPainter


class Colorizer:
    """Keeps what does not depend on the strokes between solves. For one thread at a time."""

    def __init__(self, image: Array) -> None:
        self._image = image
        self.preview_level = base_level(image.shape)

    def solve(self, marks: Marks, settings: Settings, monitor: Monitor = UNWATCHED) -> Colouring:
        """With no strokes, the answer is grey."""
        painter = self._flats if settings.method == "flat" else self._photo
        return painter.solve(marks, settings, monitor)

    def sketch(self, marks: Marks, settings: Settings, monitor: Monitor = UNWATCHED) -> Colouring:
        """A quicker, rougher `solve` of a photo, which starts from the last answer."""
        return self._photo.solve(marks, settings, monitor, sketch=True)

    def doubt(self, marks: Marks, settings: Settings, monitor: Monitor = UNWATCHED) -> "Doubt":
        """How unsure the colour is, and where a stroke would help most."""
        return self._photo.doubt(marks, settings, monitor)

    @cached_property
    def _photo(self) -> "PhotoPainter":
        from colorize_core.image.photo import PhotoPainter

        return PhotoPainter(self._image)

    @cached_property
    def _flats(self) -> "FlatPainter":
        from colorize_core.image.flats import FlatPainter

        return FlatPainter(self._image)
