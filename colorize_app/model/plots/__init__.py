"""Plots, drawn on matplotlib figures that need no screen."""

from colorize_app.model.plots.style import (
    FIGURE_SUFFIXES,
    SERIES,
    new_figure,
    plain,
    recolour,
    save_figure,
)

__all__ = ["FIGURE_SUFFIXES", "SERIES", "new_figure", "plain", "recolour", "save_figure"]
