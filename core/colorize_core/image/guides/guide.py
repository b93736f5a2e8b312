"""The guides of one picture, which keep its features from one solve to the next."""

from colorize_core.compute import Array
from colorize_core.image import dinov2
from colorize_core.image.guides.likeness import Likeness
from colorize_core.image.guides.recipes import OBJECTS, TEXTURE
from colorize_core.image.guides.survey import Survey
from colorize_core.image.guides.texture import texture_features
from colorize_core.image.memo import Memo
from colorize_core.options import Settings
from colorize_core.progress import Monitor

NO_MODEL = "The objects guide needs its model, which has not been fetched, so texture was used."


class Guides:
    def __init__(self, luma: Array) -> None:
        self.survey = Survey(luma)
        self._texture = texture_features(self.survey)
        self._objects: Array | None = None
        self._likeness: Memo[Likeness] = Memo()

    def likeness(self, settings: Settings, monitor: Monitor) -> Likeness:
        """That of `objects` if it is asked for and has its model; otherwise that of `texture`."""
        recipe, features, reach = TEXTURE, self._texture, settings.reach
        if settings.guide == "objects" and (objects := self._see_objects(monitor)) is not None:
            recipe, features = OBJECTS, features | {"objects": objects}
        return self._likeness.get((recipe.guide, reach), lambda: Likeness(features, recipe, reach))

    def _see_objects(self, monitor: Monitor) -> Array | None:
        if self._objects is None and (weights := dinov2.weights_path()):
            from colorize_core.image.guides.objects import object_features

            self._objects = object_features(self.survey, weights, monitor)
        return self._objects
