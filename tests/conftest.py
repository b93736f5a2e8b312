import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# The layer that aborts when two threads enter it; nothing may depend on a kinder one.
os.environ.setdefault("NUMBA_THREADING_LAYER", "workqueue")

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("quick")

try:
    import PySide6.QtWidgets  # noqa: F401
except ImportError as error:
    QT_MISSING = f"Qt cannot start ({error}); docs/install.md lists its system libraries"
else:
    QT_MISSING = ""
    pytest_plugins = ["pytestqt.plugin"]


class WindowTestsWithoutQt(pytest.Module):
    def collect(self):
        pytest.skip(QT_MISSING)


def pytest_pycollect_makemodule(module_path, parent):
    if QT_MISSING and Path(__file__).parent / "app" / "gui" in module_path.parents:
        return WindowTestsWithoutQt.from_parent(parent, path=module_path)
    return None


@pytest.fixture(scope="session")
def real_data():
    """The folder of real photos and datasets, whose terms keep them out of the repository."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("COLORIZE_TEST_DATA", beside_checkout))
    if not folder.is_dir():
        pytest.skip("the real test data is absent; COLORIZE_TEST_DATA names its folder")
    return folder
