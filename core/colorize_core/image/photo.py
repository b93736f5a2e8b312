"""Solving a photograph at its base scale."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.choice import minimise
from colorize_core.graph.objectives.smooth import smooth
from colorize_core.graph.problem import Labels, Prior, Problem, Solution
from colorize_core.image import recolour
from colorize_core.image.barriers import Barriers
from colorize_core.image.colouring import Region
from colorize_core.image.guides.doubt import Doubt, find_doubt
from colorize_core.image.guides.guess import Guess
from colorize_core.image.guides.guide import NO_MODEL, Guides
from colorize_core.image.guides.hull import move_into_hull
from colorize_core.image.labels import held_at, paint_labels, with_own_colours
from colorize_core.image.memo import Memo
from colorize_core.image.multigrid.solver import GridLaplacian
from colorize_core.image.paint import Paint, Painter
from colorize_core.image.pyramid import Pyramid
from colorize_core.image.refinement import Field, PhotoColouring
from colorize_core.image.strokes import Marks
from colorize_core.options import Settings
from colorize_core.progress import Convergence, Monitor

if TYPE_CHECKING:
    from colorize_core.image.shapes import Shapes

TOLERANCE = 0.13 / 255
# The sparse objectives grow with a colour difference, not its square, so softness is scaled by one.
TYPICAL_DIFFERENCE = 0.05


class PhotoPainter:
    def __init__(self, image: Array) -> None:
        self._pyramid = Pyramid(image)
        self._luma = self._pyramid.luma[-1]
        self._painter: Painter | None = None
        self._latest: dict[bool, Array] = {}
        """The last answer with the photo's own colours kept, and without."""
        self._barriers: Memo[Barriers] = Memo()
        self._graph: Memo[GridLaplacian] = Memo()
        self._shapes: Memo[Shapes] = Memo()

    def solve(
        self, marks: Marks, settings: Settings, monitor: Monitor, *, sketch: bool = False
    ) -> PhotoColouring:
        painter = self._painter = Painter(self._pyramid, marks, self._painter)
        paint, barriers = self._parts(painter, settings)
        notes: list[str] = []
        start = self._latest.get(settings.keep_colours) if sketch else None
        values, convergence = self._spread(paint, barriers, settings, start, notes, monitor)
        shape, walls = self._luma.shape, barriers.walls if barriers else None
        values = self._latest[settings.keep_colours] = values.astype(np.float32, copy=False)
        base = Field.of(Region.whole(shape), values, walls, paint.mask("keep", shape))
        return PhotoColouring(self._pyramid, painter, settings, base, convergence, tuple(notes))

    def doubt(self, marks: Marks, settings: Settings, monitor: Monitor) -> Doubt:
        paint, barriers = self._parts(Painter(self._pyramid, marks, self._painter), settings)
        survey = self._guides.survey
        likeness = self._guides.likeness(settings, monitor)
        guess = Guess(survey, likeness, paint, barriers) if len(paint) else None
        monitor.check()
        return find_doubt(survey, likeness, guess, self._pyramid.image.shape)

    @cached_property
    def _guides(self) -> Guides:
        return Guides(self._luma)

    def _parts(self, painter: Painter, settings: Settings) -> tuple[Paint, Barriers | None]:
        """The paint that carries colour, and the barriers."""
        paint, barriers = painter.base, None
        if (walls := paint.mask("barrier", self._luma.shape)) is not None:
            paint = paint[~paint.is_("barrier")]
            barriers = self._barriers.get(np.packbits(walls).tobytes(), lambda: Barriers(walls))
        if paint.is_("keep").any() and not settings.keep_colours:
            paint = with_own_colours(paint, self._pyramid.colour[-1])
        return paint, barriers

    def _spread(
        self,
        paint: Paint,
        barriers: Barriers | None,
        settings: Settings,
        sketch_from: Array | None,
        notes: list[str],
        monitor: Monitor,
    ) -> Solution:
        labels = paint_labels(paint, settings.keep_colours)
        if not len(paint):
            return Solution(np.zeros((len(labels.values), self._luma.size)), Convergence())
        laplacian = self._laplacian(barriers, settings)
        method, fit = settings.method, Convergence()
        if settings.keep_colours:
            prior: Prior | None = recolour.reluctance(self._pyramid.colour[-1], paint)
        else:
            prior = self._guided(paint, laplacian, barriers, settings, notes, monitor)
            if method == "spectral":
                shaped, fit = self._shaped(labels, laplacian, settings, monitor)
                prior = shaped.joined(prior) if prior else shaped
        if method in ("l1", "lp"):
            labels = labels._replace(softness=labels.softness * TYPICAL_DIFFERENCE)
        problem = Problem(laplacian, _walled(labels, barriers), prior, TOLERANCE)
        if method in ("smooth", "spectral"):
            values, convergence = smooth(problem, monitor, sketch_from)
        else:
            values, convergence = minimise(problem, method, settings.p, monitor)
        if method == "smooth" and prior and not settings.keep_colours:
            # The exact answer lies within the hull; a few weakly joined pixels lag behind it.
            move_into_hull(values, paint.chroma)
        if barriers:
            barriers.colour_walls(values)
        return Solution(values, Convergence.worst([convergence, fit]))

    def _laplacian(self, barriers: Barriers | None, settings: Settings) -> GridLaplacian:
        pyramid, whole = self._pyramid, Region.whole(self._luma.shape)
        walls = barriers.walls if barriers else None
        return self._graph.get(
            (barriers, settings.luma_width, settings.spatial_width, settings.keep_colours),
            lambda: GridLaplacian(pyramid.stencil(pyramid.base, whole, settings, walls)),
        )

    def _shaped(
        self, labels: Labels, laplacian: GridLaplacian, settings: Settings, monitor: Monitor
    ) -> tuple[Prior, Convergence]:
        from colorize_core.image.shapes import Shapes

        shapes = self._shapes.get(
            (laplacian, settings.basis),
            lambda: Shapes(self._luma, laplacian.weights, settings.basis, monitor),
        )
        return shapes.fit(labels, monitor)

    def _guided(
        self,
        paint: Paint,
        laplacian: GridLaplacian,
        barriers: Barriers | None,
        settings: Settings,
        notes: list[str],
        monitor: Monitor,
    ) -> Prior | None:
        stays = paint.local | paint.is_("keep")
        if settings.chosen_guide == "edges" or settings.reach == 0 or stays.all():
            return None
        likeness = self._guides.likeness(settings, monitor)
        if likeness.recipe.guide != settings.chosen_guide:
            notes.append(NO_MODEL)
        prior = Guess(self._guides.survey, likeness, paint[~stays], barriers).prior(settings.reach)
        if stays.any():
            # The guide knows nothing of these strokes, so it must yield where they would prevail.
            labels = Labels(paint.nodes, stays[None].astype(np.float32), np.zeros(len(paint)))
            problem = Problem(laplacian, _walled(labels, barriers), tolerance=0.02)
            theirs = smooth(problem, monitor.quiet()).values[0]
            prior = prior._replace(weight=prior.weight * np.clip((0.7 - theirs) / 0.4, 0, 1) ** 2)
        return prior


def _walled(labels: Labels, barriers: Barriers | None) -> Labels:
    """`labels`, with the pixels that none of them can reach held at grey."""
    return held_at(labels, barriers.cut_off(labels.nodes), 0) if barriers else labels
