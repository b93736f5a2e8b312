"""Reading a painted layer as patches of exact colour, whatever its brushes did at their edges."""

import numpy as np
from scipy import ndimage

from colorize_core.compute import Array
from colorize_core.image.yuv import from_unit, to_unit

LEAVE_EMPTY = (254, 254, 254)
"""The colour that asks for no fill in a painted layer."""

RAMP_REACH = 4
SAME_PAINT = 6


def read_patches(layer: Array) -> tuple[Array, Array]:
    """Each pixel's patch, or -1, and the patches' (n, 3) uint8 colours.

    A patch is the pixels of one colour within one connected blob of paint.
    """
    patches = np.full(layer.shape[:2], -1, np.int32)
    blobs, _ = ndimage.label(layer[..., 3] > 0, np.ones((3, 3)))
    pixels = np.flatnonzero(blobs)
    if not pixels.size:
        return patches, np.empty((0, 3), np.uint8)
    paint = _paint_at(layer, pixels)
    keys = blobs.take(pixels).astype(np.int64) << 24 | paint[:, :3] @ (1 << 16, 1 << 8, 1)
    keys, example, patch = np.unique(keys, return_index=True, return_inverse=True)
    colours, alpha = paint[example, :3], paint[:, 3]

    # Pure pixels decide; in a blob that has none, the commonest colour still comes first.
    pure = np.bincount(patch, _is_pure(layer, pixels, paint))
    chosen = _choose(keys >> 24, colours, pure, np.bincount(patch, alpha**2))
    strongest = np.zeros(keys.size, alpha.dtype)
    np.maximum.at(strongest, patch, alpha)
    firm = chosen[patch] & (2 * alpha >= strongest[patch])
    patches.flat[pixels[firm]] = (np.cumsum(chosen) - 1)[patch[firm]]
    return patches, colours[chosen].astype(np.uint8)


def _paint_at(layer: Array, pixels: Array) -> Array:
    paint = layer.reshape(-1, 4)[pixels]
    if paint.dtype != np.uint8:
        paint = from_unit(to_unit(paint), np.dtype(np.uint8))
    return paint.astype(np.int32)


def _is_pure(layer: Array, pixels: Array, paint: Array) -> Array:
    """Pixels that touch no other paint, and lie on no ramp of opacity or of colour."""
    rows, columns = layer.shape[:2]
    y, x = np.divmod(pixels, columns)

    def beside(dy: int, dx: int) -> tuple[Array, Array]:
        """The change of colour to the paint at an offset, and that paint's opacity."""
        at = np.clip(y + dy, 0, rows - 1) * columns + np.clip(x + dx, 0, columns - 1)
        other = _paint_at(layer, at)
        return (other[:, :3] - paint[:, :3]) * (2 * other[:, 3:] > paint[:, 3:]), other[:, 3]

    pure = np.ones(pixels.size, bool)
    for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        change, alpha = beside(dy, dx)
        pure &= ~change.any(axis=1) & (alpha <= paint[:, 3])
    for dy, dx in ((0, RAMP_REACH), (RAMP_REACH, 0)):
        pure &= (beside(dy, dx)[0] * beside(-dy, -dx)[0]).sum(axis=1) >= 0
    return pure


def _choose(blob: Array, colours: Array, pure: Array, amount: Array) -> Array:
    """Each blob's main colour, and its other pure colours that are no mere shade of a chosen one."""
    order = np.lexsort((-amount, -pure, blob))
    is_main = np.diff(blob[order], prepend=-1) > 0
    chosen = np.zeros(blob.size, bool)
    chosen[order[is_main]] = True
    for patch in order[~is_main & (pure[order] > 0)]:
        fellows = slice(*np.searchsorted(blob, (blob[patch], blob[patch] + 1)))
        rivals = colours[fellows][chosen[fellows]]
        chosen[patch] = np.abs(rivals - colours[patch]).max(axis=1).min() > SAME_PAINT
    return chosen
