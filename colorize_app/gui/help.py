"""The list of keys, read from the action table."""

from collections.abc import Iterable

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QHBoxLayout, QWidget

from colorize_app.gui import dialogs
from colorize_app.gui.actions import Command

COLUMNS = 3


def key_list(commands: Iterable[Command]) -> dict[str, list[tuple[str, str]]]:
    """What each key does, by menu."""
    sections: dict[str, list[tuple[str, str]]] = {}
    for command in commands:
        if command.keys:
            keys = (
                QKeySequence(k).toString(QKeySequence.SequenceFormat.NativeText)
                for k in command.keys
            )
            entry = command.text.replace("&", "").rstrip("…"), " or ".join(keys)
            sections.setdefault(command.menu.split("/")[0] or "Other", []).append(entry)
    return sections


class KeysDialog(QDialog):
    def __init__(self, sections: dict[str, list[tuple[str, str]]], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(24, 12, 24, 24)
        layout.setSpacing(40)
        grids = [QGridLayout() for _ in range(COLUMNS)]
        for title, entries in sorted(sections.items(), key=lambda item: -len(item[1])):
            grid = min(grids, key=QGridLayout.rowCount)
            heading = dialogs.label(title, "heading")
            heading.setContentsMargins(0, 12, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0)
            for line, (text, keys) in enumerate(entries, grid.rowCount()):
                grid.addWidget(dialogs.label(text), line, 0)
                grid.addWidget(dialogs.label(keys, "muted"), line, 1)
        for grid in grids:
            layout.addLayout(grid)
            grid.setHorizontalSpacing(18)
            grid.setVerticalSpacing(5)
            grid.setRowStretch(grid.rowCount(), 1)
