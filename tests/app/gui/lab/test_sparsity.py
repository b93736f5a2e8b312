import json

import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel
from skimage import data
from sklearn.datasets import load_iris

from colorize_app.gui import dialogs
from colorize_app.gui.lab.sparsity import SparsityWindow
from colorize_core import photo_sparsity

PHOTO = data.astronaut()[::20, ::20]


def texts(window):
    return [label.text() for label in window.findChildren(QLabel)]


@pytest.fixture
def window(opened, settle):
    return settle(opened(SparsityWindow.for_photo(PHOTO)))


def test_a_photos_numbers_are_those_of_the_api(window):
    expected = photo_sparsity(PHOTO)
    assert f"{expected.responses.alpha:.2f}" in texts(window)
    assert f"{expected.coefficients.kurtosis:.1f}" in texts(window)


def test_a_dataset_is_measured(opened, settle):
    window = settle(opened(SparsityWindow.for_dataset(*load_iris(return_X_y=True))))
    assert "3 classes of 150" in window.status.text()


def test_the_plot_and_the_numbers_are_exported(window, tmp_path, monkeypatch):
    paths = iter([tmp_path / "plot.png", tmp_path / "numbers.json"])
    monkeypatch.setattr(dialogs, "choose_destination", lambda *_: next(paths))
    window.plot_button.click()
    window.numbers_button.click()
    with Image.open(tmp_path / "plot.png") as plot:
        assert plot.getpixel((0, 0))[:3] == (255, 255, 255)
    numbers = json.loads((tmp_path / "numbers.json").read_text())
    assert numbers["responses"]["alpha"] == window.sparsity.responses.alpha


def test_a_failed_export_says_why(window, tmp_path, monkeypatch):
    errors = []
    monkeypatch.setattr(dialogs, "choose_destination", lambda *_: tmp_path / "absent" / "out.csv")
    monkeypatch.setattr(dialogs, "show_error", lambda _, title, message: errors.append(message))
    window.numbers_button.click()
    assert "absent" in errors[0]


def test_a_grey_picture_is_explained_and_nothing_is_offered(opened, settle):
    window = settle(opened(SparsityWindow.for_photo(PHOTO[..., 0])))
    assert any("needs a colour photo" in text for text in texts(window))
    assert not window.plot_button.isEnabled()
    assert not window.resume_button.isVisible()
