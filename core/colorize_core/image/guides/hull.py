"""Keeping a guess to colours that the user's own can mix."""

import numpy as np
from scipy.spatial import ConvexHull

from colorize_core.compute import Array

# Grey as a speck of a triangle, so that the hull has an area even with one colour.
GREY = 1e-6 * np.array([[1.0, 0.0], [-1.0, 1.0], [-1.0, -1.0]])


def within_hull(points: Array, colours: Array) -> Array:
    """The nearest to each of the (n, 2) `points` in the convex hull of `colours` and grey."""
    hull = ConvexHull(np.vstack([colours, GREY]))
    corners = hull.points[hull.vertices] @ np.array([1, 1j])
    sides = np.roll(corners, -1) - corners
    z = points[:, 0] + 1j * points[:, 1]
    # In each side's own frame, the side runs from 0 to 1 and the inside lies above it.
    framed = (z[:, None] - corners) * (1 / sides)
    outside = np.flatnonzero((framed.imag < 0).any(axis=1))
    feet = corners + framed.real[outside].clip(0, 1) * sides
    z[outside] = feet[np.arange(len(outside)), np.abs(feet - z[outside, None]).argmin(axis=1)]
    return np.column_stack([z.real, z.imag])
