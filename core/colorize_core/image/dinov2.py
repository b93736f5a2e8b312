"""The DINOv2-small image model, behind the `objects` guide."""

from pathlib import Path

DOWNLOAD_MEGABYTES = 88


def is_available() -> bool:
    return False


def download() -> None:
    raise OSError("the model cannot be fetched")


def use_folder(path: Path) -> None:
    raise ValueError(f"{path} holds no model")
