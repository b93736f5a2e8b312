"""How fast labelling is beside the textbook solver, and how much memory a large set takes.

    python benchmarks/subspace_speed.py ratios SETS
    python benchmarks/subspace_speed.py memory

SETS is the folder of datasets. Each command prints a Markdown table.
"""

import os

os.environ["NUMBA_NUM_THREADS"] = "1"  # with BLAS below: one core for every contender

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from cyclopts import App
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from colorize_core import STSSL
from colorize_core.subspace.model import Model
from colorize_core.subspace.options import LabelMethod
from colorize_core.subspace.reference import reference_codes
from colorize_core.subspace.self_taught import SPARSE
from colorize_core.subspace.synthetic import make_subspaces
from colorize_core.subspace.trials import accuracy, draw_labels
from subspace_sets import load
from tables import print_table

METHODS = ("s3r", "active", "hybrid", "auto")

app = App(help=__doc__, help_format="plaintext")


@app.command
def ratios(sets: Path, *, name: str = "Yale B", per_class: int = 5) -> None:
    """Each method's whole run, from raw features, against one reference solve of S3R's codes."""
    features, truth = load(sets, name)
    given = draw_labels(truth, per_class)
    seconds = {}
    for method in METHODS:
        STSSL(method).fit(features[::10], truth[::10])  # compiles
        seconds[f"`{method}`"] = timed(partial(STSSL(method).fit, features, given))

    samples = normalize(features.astype(np.float64))
    theta = (given[:, None] != given) & (given[:, None] >= 0) & (given >= 0)
    error_weight = Model(SPARSE.fidelity).error_weight(samples)
    reference = timed(partial(reference_codes, samples.T, SPARSE.gamma * theta, error_weight))
    rows = {"Reference, one solve": reference, **seconds}.items()
    print_table(
        [name, "Seconds", "Times as fast"],
        [[title, f"{taken:.1f}", f"{reference / taken:.0f}"] for title, taken in rows],
    )


@app.command
def memory(*, method: LabelMethod = "auto", samples: int = 100_000) -> None:
    """The process's peak, for 10 subspaces of 50 features with 10 labels each. Not on Windows."""
    features, truth = make_subspaces(10, samples // 10, features=50, corrupted=0.1)
    given, model = draw_labels(truth, 10), STSSL(method)
    taken = timed(partial(model.fit, features, given))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak / 1e9 * (1 if sys.platform == "darwin" else 1024)
    right = accuracy(model.transduction_, truth, given)
    print_table(
        ["Method", "Peak GB", "Percent right", "Seconds"],
        [[f"`{model.method_}`", f"{gigabytes:.2f}", f"{right:.1f}", f"{taken:.0f}"]],
    )


def timed(work: Callable[[], object]) -> float:
    """Processor seconds on one core, which other programs disturb less than the clock."""
    with threadpool_limits(1):
        start = time.process_time()
        work()
        return time.process_time() - start


if __name__ == "__main__":
    app()
