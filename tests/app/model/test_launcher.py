import configparser
import sys

from colorize_app.model.launcher import install_launcher


def test_the_entry_starts_this_installation_and_has_its_icon(user_folders, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/my $100% é/python")
    install_launcher()
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(next(user_folders.rglob("applications/colorize.desktop")), "utf-8")
    assert entry["Desktop Entry"]["Exec"] == r'"/opt/my \\$100%% é/python" -m colorize_app %f'
    assert any(user_folders.rglob(f"icons/**/{entry['Desktop Entry']['Icon']}.svg"))
