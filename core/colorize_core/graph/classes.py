"""Class labels as scikit-learn writes them, with -1 for a sample whose class is unknown."""

import numpy as np

from colorize_core.compute import Array

UNKNOWN = -1


def labelled_samples(y: Array) -> Array:
    """Where the class is known. Among names, NumPy turns -1 into text, which counts too."""
    unknown = y == UNKNOWN
    if y.dtype.kind in "UO":
        unknown |= y == str(UNKNOWN)
    return np.flatnonzero(~unknown)
