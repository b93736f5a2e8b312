"""A guide's guess at every pixel's colour, as the prior of the solve under the strokes."""

import numpy as np

from colorize_core.compute import Array
from colorize_core.graph.problem import Prior
from colorize_core.image.barriers import Barriers
from colorize_core.image.guides.likeness import Likeness
from colorize_core.image.guides.regression import regress
from colorize_core.image.guides.samples import take_samples
from colorize_core.image.guides.sight import without_hidden
from colorize_core.image.guides.survey import Survey
from colorize_core.image.paint import Paint


class Guess:
    def __init__(
        self, survey: Survey, likeness: Likeness, paint: Paint, barriers: Barriers | None
    ) -> None:
        self._survey, self._recipe = survey, likeness.recipe
        self.samples = samples = take_samples(paint, survey, barriers.rooms if barriers else None)
        self.likeness = likeness.of_mixtures(samples.cells, samples.shares, samples.starts)
        """(samples, cells)"""
        noise = self._recipe.noise * samples.noise + samples.weakness
        self.covariance = samples.mean(self.likeness) + np.diag(noise)
        if barriers:
            self.chroma, self._trust = self._regress_by_room(barriers)
        else:
            self.chroma = regress(
                self.likeness, self.covariance, samples.chroma, self._recipe.slight
            )
            self._trust = np.ones(len(self.chroma))

    def prior(self, reach: float) -> Prior:
        pull = self._recipe.pull * min(2 * reach, 1) ** 3 * self._survey.pixel_area
        table = np.vstack([pull * self._trust, self.chroma.T], dtype=np.float32)
        planes = table.take(self._survey.index, axis=1)
        return Prior(planes[0], planes[1:])

    def _regress_by_room(self, barriers: Barriers) -> tuple[Array, Array]:
        samples, centres = self.samples, self._survey.centres
        sample_rooms = barriers.rooms.flat[samples.nodes]
        # A cell near a wall may have pixels on both sides of it.
        clear = barriers.clearance.flat[centres] > self._survey.cell_side
        cell_rooms = np.where(clear, barriers.rooms.flat[centres], -1)
        chroma, trust = np.zeros((len(centres), 2)), np.zeros(len(centres))
        for room in np.intersect1d(sample_rooms, cell_rooms):
            own, cells = np.flatnonzero(sample_rooms == room), np.flatnonzero(cell_rooms == room)
            likeness, known = self.likeness[own][:, cells], samples.chroma[own]
            guess = regress(likeness, self.covariance[np.ix_(own, own)], known, self._recipe.slight)
            chroma[cells], trust[cells] = without_hidden(
                guess, likeness, known, samples.nodes[own], centres[cells], barriers.clearance
            )
        return chroma, trust
