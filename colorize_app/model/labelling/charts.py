"""Accuracy by round, and the confusion matrix."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from colorize_app.model.labelling.outcome import Outcome
from colorize_app.model.plots import SERIES, plain
from colorize_core.compute import Array

MOST_TICKS = 21
LONGEST_NAME = 14
MOST_COUNTED_CLASSES = 16


def name_ticks(axis: Axis, positions: Array, names: Sequence[str], span: float) -> None:
    """Name the classes along an axis, leaving out those that would crowd the one before."""
    ticks: dict[float, str] = {}
    last = -np.inf
    for position, name in zip(positions, names, strict=True):
        if position - last >= span / MOST_TICKS:
            last = position
            ticks[position] = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…"
    axis.set_ticks(list(ticks), [plain(name) for name in ticks.values()])
    if axis.axes.xaxis is axis and max(map(len, names), default=0) > 2:
        axis.set_tick_params(labelrotation=90)


def draw_accuracy(figure: Figure, outcomes: Sequence[Outcome]) -> None:
    figure.clear()
    axes = figure.subplots()
    for outcome, colour in zip(outcomes, SERIES, strict=False):
        scores = outcome.accuracy_by_round
        label = f"{outcome.title}: {scores[-1]:.1f}%"
        axes.plot(range(1, len(scores) + 1), scores, "o-", color=colour, label=label, clip_on=False)
        axes.axhline(scores[-1], color=colour, linestyle=":", linewidth=1)
    low, high = axes.get_ylim()
    axes.set(xlabel="round", ylabel="hidden labels right (%)")
    axes.set_ylim(max(low - 1, 0), min(high + 1, 100))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y")
    axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)


def draw_confusion(figure: Figure, outcomes: Sequence[Outcome]) -> None:
    figure.clear()
    figure.set_layout_engine("compressed")
    panels = figure.subplots(1, len(outcomes), squeeze=False)[0]
    for axes, outcome in zip(panels, outcomes, strict=True):
        counts = outcome.confusion()
        counts = counts if counts[:, -1].any() else counts[:, :-1]
        shares = 100 * counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        image = axes.imshow(shares, "magma", PowerNorm(0.5, 0, 100), interpolation="nearest")
        names = [*outcome.classes, "none"]
        for axis, count in zip((axes.yaxis, axes.xaxis), counts.shape, strict=True):
            name_ticks(axis, np.arange(count), names[:count], count)
        title = f"{outcome.title}: {outcome.accuracy_by_round[-1]:.1f}% right"
        axes.set(title=title, xlabel="predicted class", ylabel="class in the file")
        axes.tick_params(length=0)
        if len(counts) <= MOST_COUNTED_CLASSES:
            _write_counts(axes, counts, shares)
    bar = figure.colorbar(image, ax=panels, location="bottom", shrink=0.5, aspect=40, pad=0.03)
    bar.set_label("share of the class (%)")


def _write_counts(axes: Axes, counts: Array, shares: Array) -> None:
    for row, column in np.argwhere(counts):
        ink = "black" if shares[row, column] > 45 else "white"
        text = str(counts[row, column])
        axes.text(column, row, text, color=ink, size=8, ha="center", va="center")
