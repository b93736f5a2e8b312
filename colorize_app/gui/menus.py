"""Filling the menu bar from action tables."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from colorize_app.gui.actions import Command

FIRST_MENUS = ("File", "Edit", "View")


def fill_menus(bar: QMenuBar, rows: Iterable[tuple[Command, QAction]]) -> dict[str, QMenu]:
    """Replace the bar's menus. Returns the new ones by their paths."""
    for old in bar.findChildren(QMenu):
        old.clear()
        old.deleteLater()
    bar.clear()
    menus: dict[str, QMenu] = {}

    def menu(path: str) -> QMenu:
        if path not in menus:
            parent, _, title = path.rpartition("/")
            menus[path] = menu(parent).addMenu(title) if parent else bar.addMenu(f"&{title}")
        return menus[path]

    for path in FIRST_MENUS:
        menu(path)
    for command, action in rows:
        if command.menu:
            if command.starts_section:
                opens_submenu = command.menu not in menus and "/" in command.menu
                menu(
                    command.menu.rpartition("/")[0] if opens_submenu else command.menu
                ).addSeparator()
            menu(command.menu).addAction(action)
    for each in menus.values():
        each.menuAction().setVisible(not each.isEmpty())
    return menus
