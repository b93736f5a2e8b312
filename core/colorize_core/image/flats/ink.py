"""Telling ink from paper."""

import math
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from colorize_core.compute import Array
from colorize_core.image.yuv import luma

SAMPLE_PIXELS = 250_000
FAINTEST_LINE = 0.1
SOLID = 0.85
SHADING_WINDOW = 15
SHADING_SHARE = 0.8
LARGEST_SPECK = 4


class Ink(NamedTuple):
    darkness: Array
    """(H, W) float32, from 0 on this drawing's paper to 1 on its darkest lines."""
    lines: Array
    """(H, W) bool."""


def find_ink(image: Array) -> Ink:
    """A line is solid ink, or darker than the shading and the grain around it."""
    lightness = luma(image)
    paper, grain = _paper_and_grain(_sample(lightness))
    marked = lightness[lightness < paper - max(4 * grain, 0.03)]
    darkest = float(np.quantile(marked, 0.03)) if marked.size else paper - 1
    darkness = np.clip((paper - lightness) / (paper - darkest), 0, 1)

    threshold = ndimage.uniform_filter(darkness, SHADING_WINDOW)
    threshold *= SHADING_SHARE
    threshold += max(FAINTEST_LINE, 2 * grain / (paper - darkest))
    return Ink(darkness, _without_specks(darkness > np.minimum(threshold, SOLID)))


def looks_like_drawing(image: Array) -> bool:
    """Whether much of the image is even, light paper, and the rest is thin marks."""
    lightness = luma(_sample(image))
    paper, grain = _paper_and_grain(lightness)
    bare = lightness > paper - 0.06
    if paper < 0.6 or grain > 0.04 or not 0.4 < bare.mean() < 0.999:
        return False
    # A photo against a white wall has as much paper, but broad areas of middle tone too.
    middle = ~bare & (lightness > lightness.min() + 0.15)
    return bool(ndimage.minimum_filter(middle, 5).mean() < 0.2 * (1 - bare.mean()))


def _sample(image: Array) -> Array:
    step = math.isqrt(image.shape[0] * image.shape[1] // SAMPLE_PIXELS) or 1
    return image[::step, ::step]


def _paper_and_grain(lightness: Array) -> tuple[float, float]:
    """The paper's lightness and its standard deviation."""
    light = lightness[lightness >= np.quantile(lightness, 0.98) - 0.2]
    paper = float(np.median(light))
    return paper, 1.48 * float(np.median(np.abs(light - paper)))


def _without_specks(lines: Array) -> Array:
    blobs, _ = ndimage.label(lines, np.ones((3, 3)))
    inked = blobs[lines]
    lines[lines.copy()] = np.bincount(inked)[inked] > LARGEST_SPECK
    return lines
