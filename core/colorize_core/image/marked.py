"""Finding the strokes in a copy of an image that someone has painted on.

The copy is seldom exact elsewhere: it may be dimmed or tinted to show the strokes, or saved as
JPEG. So we fit what became of the unpainted pixels, measure the noise around that fit, and take
as paint what stands out. Values here are in levels of 255.
"""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from colorize_core.compute import Array, in_parallel
from colorize_core.image.yuv import TO_CHROMA, luma, to_unit, white

FAINTEST_PAINT = 2.5
"""Above what rounding leaves."""
FULL_STRENGTH = 0.85
"""A pixel with less than this share of the chroma near it is on a stroke's soft edge."""
EDGE_WINDOW = 7
SAMPLE_ROWS, SAMPLE_PIXELS = 48, 40_000
STRIP_PIXELS = 2**18


class Backdrop(NamedTuple):
    """How the copy differs from the image where it is not painted."""

    curves: Array | None
    """(3, terms): each channel's weights on `_terms`. None if the copy is unchanged."""
    luma_noise: float = 0
    chroma_noise: float = 0


def find_strokes(image: Array, painted: Array) -> Array:
    """The (H, W, 4) RGBA layer that was painted on `image` to make `painted`, of the same size."""
    backdrop = _fit_backdrop(image, painted)
    layer = np.zeros((*image.shape[:2], 4), painted.dtype)
    step = max(STRIP_PIXELS // image.shape[1], 8 * EDGE_WINDOW)

    def search(top: int) -> None:
        above = min(top, EDGE_WINDOW)
        around = slice(top - above, top + step + EDGE_WINDOW)
        paint = _paint(image[around], painted[around], backdrop)[above : above + step]
        rows = slice(top, top + step)
        layer[rows][paint, :3] = np.atleast_3d(painted[rows])[paint]
        layer[rows][paint, 3] = white(layer.dtype)

    in_parallel(search, range(0, len(image), step))
    return layer


def _paint(image: Array, painted: Array, backdrop: Backdrop) -> Array:
    """(H, W) bool."""
    change = _change(image, painted, backdrop.curves)
    lighter, tinted = np.abs(luma(change)), _chroma_size(change)
    paint = np.abs(change).max(axis=2) > FAINTEST_PAINT
    noisy = max(backdrop.luma_noise, backdrop.chroma_noise) > FAINTEST_PAINT / 2
    if noisy:
        paint &= (lighter > 3 * backdrop.luma_noise) | (tinted > 2 * backdrop.chroma_noise)
        paint = ndimage.binary_opening(paint, np.ones((2, 2)))
    if not paint.any():
        return np.asarray(paint)
    # A soft edge surrounds its stroke, so its weaker colour would be the one to spread.
    strongest = ndimage.maximum_filter(tinted, EDGE_WINDOW)
    full = tinted >= FULL_STRENGTH * strongest - 1
    return np.asarray(paint & (full if noisy else full | _solid(painted)))


def _solid(painted: Array) -> Array:
    """Where at least three neighbours have the very same colour, as inside any hard stroke."""
    height, width = painted.shape[:2]
    code = np.atleast_3d(to_unit(painted)) @ np.array([1, 2**9, 2**18.0])[: painted[0, 0].size]
    padded = np.pad(code, 1, constant_values=-1)
    alike = np.zeros((height, width), np.uint8)
    for y, x in np.ndindex(3, 3):
        alike += padded[y : y + height, x : x + width] == code
    return alike > 3


def _fit_backdrop(image: Array, painted: Array) -> Backdrop:
    step = 1 + int(np.sqrt(image.shape[0] * image.shape[1] / SAMPLE_PIXELS))
    few = image[::step, ::step], painted[::step, ::step]

    def explained(curves: Array | None) -> float:
        return float(np.mean(np.abs(_change(*few, curves)).max(axis=2) <= FAINTEST_PAINT))

    fitted = _fit_curves(*few)
    curves = fitted if explained(fitted) > explained(None) + 0.02 else None
    # Noise shows only between neighbours, so this sample is of whole bands.
    period = max(len(image) // 8, SAMPLE_ROWS)
    rows = np.arange(len(image)) % period < SAMPLE_ROWS
    return Backdrop(curves, *_noise(_change(image[rows], painted[rows], curves)))


def _fit_curves(image: Array, painted: Array) -> Array:
    """Least squares, reweighted until the strokes have no say."""
    terms = _terms(image).reshape(3, image.shape[0] * image.shape[1], -1).astype(np.float64)
    wanted = _levels(painted).reshape(-1, 3).T
    weights = np.ones(wanted.shape[1])
    for tolerance in np.geomspace(64, 1.5, 16):
        weighted = terms.transpose(0, 2, 1) * weights
        curves = np.linalg.pinv(weighted @ terms, 1e-10) @ (weighted @ wanted[..., np.newaxis])
        miss = np.abs(np.clip((terms @ curves)[..., 0], 0, 255) - wanted).max(axis=0)
        weights = (1 + (miss / tolerance) ** 2) ** -2
    return np.asarray(curves[..., 0], np.float32)


def _terms(image: Array) -> Array:
    """(3, H, W, terms) for a tone curve of the lightness, plus some of the image's own colour."""
    grey = luma(image)
    curve = [np.ones_like(grey), np.sqrt(grey), grey, grey**2, grey**3]
    own = np.moveaxis(_levels(image), 2, 0) / 255 - grey
    return np.stack([np.stack([*curve, channel], axis=-1) for channel in own])


def _change(image: Array, painted: Array, curves: Array | None) -> Array:
    """(H, W, 3): the copy, less what it would be with no paint."""
    if curves is None:
        return np.asarray(_levels(painted) - _levels(image))
    expected = np.einsum("chwt,ct->hwc", _terms(image), curves)
    return np.asarray(_levels(painted) - np.clip(expected, 0, 255))


def _noise(change: Array) -> tuple[float, float]:
    """How far luma and chroma stray where, on average, nothing has changed."""
    unpainted = np.abs(ndimage.uniform_filter(change, (7, 7, 1))).max(axis=2) < FAINTEST_PAINT
    lighter, tinted = np.abs(luma(change))[unpainted], _chroma_size(change)[unpainted]
    if not lighter.size:
        return 0, 0
    return float(np.quantile(lighter, 0.9)), float(np.quantile(tinted, 0.9))


def _chroma_size(change: Array) -> Array:
    return np.asarray(np.hypot(*np.moveaxis(change @ TO_CHROMA.T, 2, 0)))


def _levels(image: Array) -> Array:
    return np.broadcast_to(np.atleast_3d(to_unit(image)) * 255, (*image.shape[:2], 3))
