from contextlib import contextmanager

import pytest


@pytest.fixture
def user_folders(tmp_path_factory, monkeypatch):
    """Keeps autosaves and launchers out of the real user's folders, on every system."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setattr("colorize_app.model.recovery.user_state_path", lambda *_, **__: home)
    monkeypatch.setattr("colorize_app.model.launcher.user_data_path", lambda: home)
    return home


@pytest.fixture
def small_disk():
    """A context in which the system fails any write past a file's first kilobyte."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited():
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, usual[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)

    return limited
