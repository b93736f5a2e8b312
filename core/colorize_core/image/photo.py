"""Solving a photograph at its base scale."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.objectives.choice import minimise
from colorize_core.graph.problem import Problem, Solution
from colorize_core.image import recolour
from colorize_core.image.barriers import Barriers
from colorize_core.image.bilateral import bilateral_stencil
from colorize_core.image.colouring import Region
from colorize_core.image.labels import held_at, paint_labels, with_own_colours
from colorize_core.image.multigrid.solver import GridLaplacian
from colorize_core.image.paint import Paint, Painter
from colorize_core.image.pyramid import Pyramid
from colorize_core.image.refinement import Field, PhotoColouring
from colorize_core.image.strokes import Marks
from colorize_core.options import Settings
from colorize_core.progress import Convergence, Monitor

Value = TypeVar("Value")

TOLERANCE = 0.15 / 255
# The sparse objectives grow with a colour difference, not its square, so softness is scaled by one.
TYPICAL_DIFFERENCE = 0.05


class PhotoPainter:
    def __init__(self, image: Array) -> None:
        self._pyramid = Pyramid(image)
        self._luma = self._pyramid.luma[-1]
        self._painter: Painter | None = None
        self._latest: dict[str, tuple[Hashable, Any]] = {}

    def solve(self, marks: Marks, settings: Settings, monitor: Monitor) -> PhotoColouring:
        painter = self._painter = Painter(self._pyramid, marks, self._painter)
        paint, shape = painter.base, self._luma.shape
        walls, kept = paint.mask("barrier", shape), paint.mask("keep", shape)
        if walls is not None:
            paint = paint[~paint.is_("barrier")]
        if kept is not None and not settings.keep_colours:
            paint = with_own_colours(paint, self._pyramid.colour[-1])
        values, convergence = self._spread(paint, walls, settings, monitor)
        base = Field.of(Region.whole(shape), values.astype(np.float32, copy=False), walls, kept)
        return PhotoColouring(self._pyramid, painter, settings, base, convergence)

    def _spread(
        self, paint: Paint, walls: Array | None, settings: Settings, monitor: Monitor
    ) -> Solution:
        labels = paint_labels(paint, settings.keep_colours)
        if not len(paint):
            return Solution(np.zeros((len(labels.values), self._luma.size)), Convergence())
        layout = None if walls is None else np.packbits(walls).tobytes()
        barriers = (
            None if walls is None else self._kept("barriers", layout, lambda: Barriers(walls))
        )
        graph_key = (layout, settings.luma_width, settings.spatial_width)
        laplacian = self._kept(
            "graph",
            graph_key,
            lambda: GridLaplacian(bilateral_stencil(self._luma, settings, walls)),
        )
        prior, method = None, settings.method
        if settings.keep_colours:
            prior = recolour.reluctance(self._pyramid.colour[-1], paint)
        elif method == "spectral":
            from colorize_core.image.shapes import Shapes

            shapes = self._kept(
                "shapes",
                (graph_key, settings.basis),
                lambda: Shapes(self._luma, laplacian.weights, settings.basis, monitor),
            )
            prior, _ = shapes.fit(labels, monitor)
        if method == "spectral":
            method = "smooth"
        if method in ("l1", "lp"):
            labels = labels._replace(softness=labels.softness * TYPICAL_DIFFERENCE)
        if barriers:
            labels = held_at(labels, barriers.cut_off(labels.nodes), 0)
        solution = minimise(
            Problem(laplacian, labels, prior, TOLERANCE), method, settings.p, monitor
        )
        if barriers:
            barriers.colour_walls(solution.values)
        return solution

    def _kept(self, name: str, key: Hashable, make: Callable[[], Value]) -> Value:
        """The value last made under this name, unless its key has changed."""
        if name not in self._latest or self._latest[name][0] != key:
            self._latest[name] = key, make()
        value: Value = self._latest[name][1]
        return value
