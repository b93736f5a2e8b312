import pytest
from PySide6.QtCore import Qt


@pytest.fixture
def settle(qtbot):
    def wait(window):
        qtbot.waitUntil(lambda: not window.is_busy, timeout=120_000)
        return window

    return wait


@pytest.fixture
def opened(settle):
    """Shows a window, and leaves none of its threads running after the test."""
    windows = []

    def show(window):
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        window.show()
        windows.append(window)
        return window

    yield show
    for window in windows:
        window.close()
        settle(window).deleteLater()
