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
from colorize_core.image.labels import paint_labels, walled, with_own_colours
from colorize_core.image.memo import Memo
from colorize_core.image.multigrid.solver import GridLaplacian
from colorize_core.image.paint import Paint, Painter
from colorize_core.image.pyramid import Pyramid
from colorize_core.image.refinement import Field, PhotoColouring
from colorize_core.image.strokes import Marks
from colorize_core.options import Settings
from colorize_core.progress import Convergence, Monitor

if TYPE_CHECKING:
    from colorize_core.image.guides.doubt import Doubt
    from colorize_core.image.guides.guide import Guides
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

    def doubt(self, marks: Marks, settings: Settings, monitor: Monitor) -> "Doubt":
        paint, barriers = self._parts(Painter(self._pyramid, marks, self._painter), settings)
        return self._guides.doubt(paint, barriers, settings, self._pyramid.image.shape, monitor)

    @cached_property
    def _guides(self) -> "Guides":
        from colorize_core.image.guides.guide import Guides  # slow to import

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
        method, fit, prior = settings.method, Convergence(), None
        if settings.keep_colours:
            prior = recolour.reluctance(self._pyramid.colour[-1], paint)
        elif settings.chosen_guide != "edges" and settings.reach > 0:
            prior = self._guides.prior(paint, laplacian, barriers, settings, monitor)
            notes += self._guides.notes(settings)
        if method == "spectral" and not settings.keep_colours:
            shaped, fit = self._shaped(labels, laplacian, settings, monitor)
            prior = shaped.joined(prior) if prior else shaped
        if method in ("l1", "lp"):
            labels = labels._replace(softness=labels.softness * TYPICAL_DIFFERENCE)
        problem = Problem(laplacian, walled(labels, barriers), prior, TOLERANCE)
        if method in ("smooth", "spectral"):
            values, convergence = smooth(problem, monitor, sketch_from)
        else:
            values, convergence = minimise(problem, method, settings.p, monitor)
        if method == "smooth" and prior and not settings.keep_colours:
            self._guides.confine(values, paint)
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
