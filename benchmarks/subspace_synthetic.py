"""Draw the plots of docs/subspace.md, from random subspaces with corrupted entries.

python benchmarks/subspace_synthetic.py docs/images
"""

from pathlib import Path

import numpy as np
from cyclopts import run
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from colorize_core.subspace.methods import Labeller
from colorize_core.subspace.options import LabelSettings
from colorize_core.subspace.synthetic import make_subspaces
from colorize_core.subspace.trials import accuracy, draw_labels

CORRUPTIONS = (0, 0.3, 0.5, 0.7)
LABEL_COUNTS = (1, 3, 5, 7)
NOISE = 1.5
# A taught method and its one-pass baseline share a colour.
STYLES = {
    "s3r": {"color": "#0072b2", "marker": "o"},
    "sr": {"color": "#0072b2", "linestyle": "--"},
    "s2lrr": {"color": "#d55e00", "marker": "s"},
    "lrr": {"color": "#d55e00", "linestyle": "--"},
    "knn": {"color": "#777777", "linestyle": ":"},
}


def main(folder: Path, *, trials: int = 10) -> None:
    accuracy_plot(trials).savefig(folder / "subspace-accuracy.png", dpi=110)
    codes_plot().savefig(folder / "subspace-codes.png", dpi=110)


def accuracy_plot(trials: int) -> Figure:
    figure = Figure(figsize=(10, 3.3), layout="constrained")
    panels = figure.subplots(1, len(CORRUPTIONS), sharey=True)
    for axes, corrupted in zip(panels, CORRUPTIONS, strict=True):
        scores = np.array([trial_scores(corrupted, seed) for seed in range(trials)])
        curves = zip(STYLES.items(), scores.mean(axis=0), scores.std(axis=0), strict=True)
        for (method, style), mean, deviation in curves:
            axes.plot(LABEL_COUNTS, mean, label=method, markersize=4, **style)
            band = mean - deviation, mean + deviation
            axes.fill_between(LABEL_COUNTS, *band, color=style["color"], alpha=0.1, linewidth=0)
        axes.set(title=f"{corrupted:.0%} corrupted", xlabel="Labels a class", xticks=LABEL_COUNTS)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set(ylabel="Percent right", ylim=(0, 102))
    panels[0].legend(frameon=False, loc="lower right")
    return figure


def trial_scores(corrupted: float, seed: int) -> list[list[float]]:
    """Accuracy by method, then by labels a class, on one new set."""
    points, truth = make_subspaces(corrupted=corrupted, noise=NOISE, seed=seed)
    labeller, draws = Labeller(points), [draw_labels(truth, count, seed) for count in LABEL_COUNTS]
    return [
        [accuracy(labeller.label(y, LabelSettings(method=method)).labels, truth, y) for y in draws]
        for method in STYLES
    ]


def codes_plot() -> Figure:
    points, truth = make_subspaces(corrupted=0.3, noise=NOISE)
    labeller, given = Labeller(points), draw_labels(truth, 7)
    figure = Figure(figsize=(10, 3), layout="constrained")
    for axes, method in zip(figure.subplots(1, 4), ("sr", "s3r", "lrr", "s2lrr"), strict=True):
        sizes = abs(labeller.label(given, LabelSettings(method=method)).codes).toarray()
        within = sizes[truth[:, None] == truth].sum() / sizes.sum()
        axes.imshow(sizes, cmap="Greys", norm=PowerNorm(0.5, 0, 0.4), interpolation="nearest")
        axes.set(title=method, xlabel=f"{within:.0%} of |C| within classes", xticks=[], yticks=[])
    return figure


if __name__ == "__main__":
    run(main)
