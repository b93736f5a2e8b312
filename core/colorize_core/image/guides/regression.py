"""A Gaussian process over the cells, observed at the samples."""

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.guides.hull import within_hull


def regress(likeness: Array, covariance: Array, chroma: Array, slight: float) -> Array:
    """(cells, 2) from the samples' (samples, cells) `likeness`, noisy `covariance` and `chroma`.

    Dividing by the regression of a constant keeps colour from fading away from the samples.
    """
    weights = np.linalg.solve(covariance, np.column_stack([chroma, np.ones(len(chroma))]))
    mean = weights[:, :2].sum(axis=0) / weights[:, 2].sum()
    weights[:, :2] -= weights[:, 2:] * mean
    sums = np.einsum("sk,sc->kc", weights.astype(np.float32), likeness)
    departure = sums[:2] * (1 + slight) / (np.maximum(sums[2], 0) + slight)
    return within_hull(mean + departure.T, chroma)
