"""What a cell is a part of, as DINOv2 sees the grey picture."""

import math
from pathlib import Path

import numpy as np

from colorize_core.compute import Array
from colorize_core.image.guides.survey import Survey, resized
from colorize_core.image.guides.transformer import PATCH, Transformer
from colorize_core.progress import Monitor

PATCHES, COMPONENTS = 1000, 48


def object_features(survey: Survey, weights: Path, monitor: Monitor) -> Array:
    """(components, cells), of unit total variance."""
    side = math.sqrt(survey.luma.size / PATCHES)
    grid = [min(max(round(length / side), 1), PATCHES) for length in survey.luma.shape]
    grey = resized(survey.luma, grid[0] * PATCH, grid[1] * PATCH)
    tokens = Transformer(weights).patch_features(grey, monitor).reshape(math.prod(grid), -1)
    tokens -= tokens.mean(axis=0)
    left, strengths, _ = np.linalg.svd(tokens, full_matrices=False)
    # Half whitened, so that small things are not drowned by the split of ground from sky.
    components = (left * np.sqrt(strengths))[:, :COMPONENTS].T
    components /= np.sqrt(components.var(axis=1).sum()) + 1e-12
    planes = (resized(plane.reshape(grid), *survey.small.shape) for plane in components)
    return np.array([survey.cells.mean(plane) for plane in planes])
