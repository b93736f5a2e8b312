"""The solved colours of a picture, which can be drawn at any scale."""

from typing import NamedTuple, Protocol

from colorize_core.compute import Array
from colorize_core.progress import UNWATCHED, Convergence, Monitor


class Region(NamedTuple):
    """A rectangle of pixels, without its `bottom` row and `right` column."""

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def whole(cls, shape: tuple[int, ...]) -> "Region":
        return cls(0, 0, shape[0], shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def within(self, outer: "Region") -> tuple[slice, slice]:
        """Slices for an array that holds only `outer`."""
        top, left = self.top - outer.top, self.left - outer.left
        return slice(top, top + self.shape[0]), slice(left, left + self.shape[1])

    def overlap(self, other: "Region") -> "Region":
        top, left = max(self.top, other.top), max(self.left, other.left)
        bottom, right = min(self.bottom, other.bottom), min(self.right, other.right)
        return Region(top, left, max(bottom, top), max(right, left))

    def grown(self, by: int) -> "Region":
        return Region(self.top - by, self.left - by, self.bottom + by, self.right + by)

    def halved(self) -> "Region":
        """The pixels of the next coarser level that cover this region."""
        return Region(self.top // 2, self.left // 2, -(-self.bottom // 2), -(-self.right // 2))


def level_shape(shape: tuple[int, ...], level: int) -> tuple[int, int]:
    """The size of an image halved `level` times, rounding up."""
    return -(-shape[0] >> level), -(-shape[1] >> level)


class Colouring(Protocol):
    """One answer. Later solves leave it unchanged, and any thread may render it."""

    @property
    def preview_level(self) -> int:
        """The level that renders whole within a few milliseconds."""

    @property
    def convergence(self) -> Convergence: ...

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences that the user should see, such as that a model was missing."""

    def render(
        self, level: int = 0, region: Region | None = None, monitor: Monitor = UNWATCHED
    ) -> Array:
        """(h, w, 3) RGB in the image's dtype. `region` is in the pixels of `level`.

        Level 0 is the export, and `preview_level` is the coarsest.
        """
