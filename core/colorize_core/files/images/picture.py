"""A picture as it is shown, with what its file needs to be written again."""

from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from colorize_core.compute import Array
from colorize_core.files.images import profiles
from colorize_core.files.images.samples import as_rgb, at_depth
from colorize_core.image.yuv import chroma, compose, luma, white


@dataclass(frozen=True, eq=False)
class Picture:
    pixels: Array
    """(H, W) or (H, W, 3) sRGB in uint8, uint16 or float32: upright, and laid over white."""
    alpha: Array | None = None
    """(H, W) in the same dtype, or None if the picture is opaque."""
    dpi: tuple[float, float] | None = None
    captured: datetime | None = None
    profile: bytes | None = None
    """The file's RGB profile, where an export can use it. None stands for sRGB."""
    stored: Array | None = None
    """The values in `profile` before they were laid over white, where `pixels` are not those."""
    notes: tuple[str, ...] = ()
    """Sentences that the user should see, such as which page was taken."""

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0], self.pixels.shape[1]

    def in_srgb(self) -> "Picture":
        """The same picture, as if its file had been sRGB."""
        if self.profile is None or self.stored is None:
            return replace(self, profile=None)
        return replace(
            self, profile=None, stored=profiles.to_srgb(self.stored, "rgb", self.profile)
        )

    def without_backdrop(self, rgb: Array) -> Array:
        """`rgb`, a colouring of `pixels`, less the white that showed through them."""
        if self.alpha is None or self.stored is None:
            return rgb
        clear = self.alpha < white(self.alpha.dtype)
        if not clear.any():
            return rgb
        shown, coloured = as_rgb(self.pixels)[clear], rgb[clear]
        own = profiles.to_srgb(as_rgb(self.stored)[clear][:, np.newaxis], "rgb", self.profile)
        tinted = compose(luma(own), chroma(coloured[:, np.newaxis]), rgb.dtype)
        result = rgb.copy()
        result[clear] = np.where(_same(coloured, shown), own[:, 0], tinted[:, 0])
        return result

    def in_own_profile(self, rgb: Array) -> Array:
        """`rgb` as this picture's file would store it. Unchanged pixels get their bits back."""
        values = profiles.from_srgb(self.without_backdrop(rgb), self.profile)
        if self.stored is None or values is rgb:
            return values
        np.copyto(values, as_rgb(self.stored), where=_same(rgb, as_rgb(self.pixels)))
        return values


def over_white(colour: Array, alpha: Array) -> Array:
    cover = at_depth(alpha, np.float32)
    if colour.ndim == 3:
        cover = cover[..., np.newaxis]
    shown = at_depth(colour, np.float32) * cover
    shown += 1 - cover
    return at_depth(shown, colour.dtype)


def _same(first: Array, second: Array) -> Array:
    """(..., 1): where all three channels agree."""
    equal = first == second
    return np.asarray(equal[..., :1] & equal[..., 1:2] & equal[..., 2:])
