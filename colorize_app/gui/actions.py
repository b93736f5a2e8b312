"""The action table: each thing a user can do is one row, from which menus, keys and help follow."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QToolButton

from colorize_app.gui import theme


@dataclass(frozen=True)
class Command:
    """One row of the table."""

    name: str
    menu: str
    """Such as "File", or "File/Export" for a submenu. With "" the command is in no menu."""
    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    icon: str = ""
    """The name of a Material Design icon, such as "brush"."""
    tip: str = ""
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None
    starts_section: bool = False


class Actions:
    """The Qt actions of a table, by name. Call `refresh()` when what they depend on changes."""

    def __init__(self, commands: Iterable[Command], parent: QObject) -> None:
        self.commands = tuple(commands)
        self._actions = {command.name: self._build(command, parent) for command in self.commands}
        self.refresh()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def rows(self) -> list[tuple[Command, QAction]]:
        return [(command, self[command.name]) for command in self.commands]

    def rename(self, name: str, text: str) -> None:
        self[name].setText(text)
        _set_tip(self[name], next(row.tip for row in self.commands if row.name == name))

    def refresh(self) -> None:
        for command in self.commands:
            action = self[command.name]
            action.setEnabled(command.enabled())
            if command.checked is not None:
                action.setChecked(command.checked())

    def button(self, name: str, *, labelled: bool = True) -> QToolButton:
        """A button that follows the action."""
        button = QToolButton()
        button.setDefaultAction(self[name])
        button.setAccessibleName(self[name].iconText())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        if labelled:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def _build(self, command: Command, parent: QObject) -> QAction:
        def run() -> None:
            command.run()
            self.refresh()

        action = QAction(command.text, parent)
        action.setShortcuts([QKeySequence(key) for key in command.keys])
        action.setCheckable(command.checked is not None)
        action.setIconVisibleInMenu(False)
        if command.icon:
            action.setIcon(theme.icon(command.icon))
        _set_tip(action, command.tip)
        action.triggered.connect(run)
        return action


def _set_tip(action: QAction, tip: str) -> None:
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    heading = f"<b>{escape(action.iconText())}</b>" + (f" ({escape(key)})" if key else "")
    action.setToolTip(f"<nobr>{heading}</nobr>" + (tip and f"<br>{escape(tip)}"))


class Workspace(Protocol):
    """A widget that fills the main window, which shows its commands in the menus while it does.

    The window itself has Open (Ctrl+O), Quit, the themes, the workspaces (Ctrl+1, Ctrl+2) and Help.
    It shows the widget's `windowTitle` and `isWindowModified` in its title bar.
    """

    commands: Actions

    def open_path(self, path: Path) -> None: ...

    def may_close(self) -> bool:
        """Offer to save unsaved work. False if the user would rather stay."""

    def shut_down(self) -> None:
        """End every thread."""
