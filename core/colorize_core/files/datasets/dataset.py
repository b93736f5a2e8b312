"""A set of samples, and the checks that every reader's result goes through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from colorize_core.compute import Array
from colorize_core.files.datasets.classes import encode_classes
from colorize_core.files.datasets.layout import Choice, Reading

MOST_SAMPLES = 1_000_000
MOST_VALUES = 250_000_000


@dataclass(frozen=True, eq=False)
class Dataset:
    features: Array
    """(samples, features), float32 and finite."""
    labels: Array
    """Each sample's index into `classes`, or -1 where it is unknown."""
    classes: tuple[str, ...]
    names: tuple[str, ...]
    image_shape: tuple[int, ...] | None = None
    """(height, width) or (height, width, 3), if each sample is a picture."""
    image_order: Literal["C", "F"] = "C"
    """Whether pictures were flattened row by row, or column by column as MATLAB does."""
    thumbnails: tuple[Array, ...] = ()
    """8-bit copies of picture files, which may be sharper than the features."""
    choices: Mapping[str, Choice] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.features)


def require_size(samples: int, features: int) -> None:
    if samples > MOST_SAMPLES:
        raise ValueError(f"it has {samples:,} samples, and the limit is {MOST_SAMPLES:,}")
    if samples * features > MOST_VALUES:
        raise ValueError(
            f"it has {samples:,} x {features:,} values, and the limit is {MOST_VALUES:,} in all"
        )


def assemble(
    reading: Reading,
    features: Array,
    labels: Sequence[object] | None,
    names: Sequence[str] | None = None,
) -> Dataset:
    """Check what a reader found. `features` has NaN where a value is missing."""
    count, width = features.shape
    if count < 2 or not width:
        raise ValueError("a dataset needs at least two samples with at least one number each")
    require_size(count, width)
    names = tuple(map(str, range(1, count + 1)) if names is None else names)
    with np.errstate(over="ignore"):
        features = np.require(features, np.float32, ["C", "W"])
    if (infinite := np.isinf(features).any(axis=1)).any():
        raise ValueError(f"sample {names[infinite.argmax()]} has an infinite or too large value")
    _fill_missing(features, reading)
    if zeros := count - np.count_nonzero(features.any(axis=1)):
        reading.notes.append(f"Samples that are all zeros, and so may get no label: {zeros:,}.")
    codes, classes = encode_classes([None] * count if labels is None else labels, reading)
    return Dataset(
        features, codes, classes, names, choices=reading.choices, notes=tuple(reading.notes)
    )


def _fill_missing(features: Array, reading: Reading) -> None:
    missing = np.isnan(features)
    if not missing.any():
        return
    features[missing] = 0
    present = np.maximum(len(features) - missing.sum(axis=0), 1)
    means = features.sum(axis=0, dtype=np.float64) / present
    np.copyto(features, means, where=missing, casting="same_kind")
    reading.notes.append(f"Missing values, each filled with its feature's mean: {missing.sum():,}.")
