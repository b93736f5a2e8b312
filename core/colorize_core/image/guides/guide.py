"""The guides of one picture, which keep its features from one solve to the next."""

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.smooth import smooth
from colorize_core.graph.problem import Labels, Laplacian, Prior, Problem
from colorize_core.image import dinov2
from colorize_core.image.barriers import Barriers
from colorize_core.image.guides.doubt import Doubt, find_doubt
from colorize_core.image.guides.guess import Guess
from colorize_core.image.guides.hull import move_into_hull
from colorize_core.image.guides.likeness import Likeness
from colorize_core.image.guides.recipes import OBJECTS, TEXTURE
from colorize_core.image.guides.survey import Survey
from colorize_core.image.guides.texture import texture_features
from colorize_core.image.labels import walled
from colorize_core.image.memo import Memo
from colorize_core.image.paint import Paint
from colorize_core.options import Settings
from colorize_core.progress import Monitor

NO_MODEL = "The objects guide needs its model, which has not been fetched, so texture was used."


class Guides:
    def __init__(self, luma: Array) -> None:
        self._survey = Survey(luma)
        self._texture = texture_features(self._survey)
        self._objects: Array | None = None
        self._likeness: Memo[Likeness] = Memo()

    def prior(
        self,
        paint: Paint,
        laplacian: Laplacian,
        barriers: Barriers | None,
        settings: Settings,
        monitor: Monitor,
    ) -> Prior | None:
        stays = paint.local | paint.is_("keep")
        if stays.all():
            return None
        likeness = self._likeness_for(settings, monitor)
        prior = Guess(self._survey, likeness, paint[~stays], barriers).prior(settings.reach)
        if not stays.any():
            return prior
        # The guide knows nothing of the strokes that stay, so it yields where they would prevail.
        labels = Labels(paint.nodes, stays[None].astype(np.float32), np.zeros(len(paint)))
        problem = Problem(laplacian, walled(labels, barriers), tolerance=0.02)
        theirs = smooth(problem, monitor.quiet()).values[0]
        return prior._replace(weight=prior.weight * np.clip((0.7 - theirs) / 0.4, 0, 1) ** 2)

    def doubt(
        self,
        paint: Paint,
        barriers: Barriers | None,
        settings: Settings,
        shape: tuple[int, ...],
        monitor: Monitor,
    ) -> Doubt:
        likeness = self._likeness_for(settings, monitor)
        guess = Guess(self._survey, likeness, paint, barriers) if len(paint) else None
        monitor.check()
        return find_doubt(self._survey, likeness, guess, shape)

    def notes(self, settings: Settings) -> list[str]:
        is_missing = settings.guide == "objects" and self._objects is None
        return [NO_MODEL] if is_missing and not dinov2.is_available() else []

    @staticmethod
    def confine(values: Array, paint: Paint) -> None:
        """An exact answer lies within the paint's hull, but a few weakly joined pixels lag it."""
        move_into_hull(values, paint.chroma)

    def _likeness_for(self, settings: Settings, monitor: Monitor) -> Likeness:
        """That of `objects` if it is asked for and has its model; otherwise that of `texture`."""
        recipe, features, reach = TEXTURE, self._texture, settings.reach
        if settings.guide == "objects" and (objects := self._see_objects(monitor)) is not None:
            recipe, features = OBJECTS, features | {"objects": objects}
        return self._likeness.get((recipe.guide, reach), lambda: Likeness(features, recipe, reach))

    def _see_objects(self, monitor: Monitor) -> Array | None:
        if self._objects is None and (weights := dinov2.weights_path()):
            from colorize_core.image.guides.objects import object_features

            self._objects = object_features(self._survey, weights, monitor)
        return self._objects
