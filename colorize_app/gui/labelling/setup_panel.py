"""The left panel: what is open, which labels the method sees, and which method."""

from dataclasses import replace
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox

from colorize_app.gui import dialogs, theme
from colorize_app.gui.actions import Actions
from colorize_app.gui.disclosure import Disclosure
from colorize_app.gui.labelling.controller import Controller
from colorize_app.gui.labelling.widgets import SidePanel, combo, holding, push_button, row
from colorize_app.model.labelling.pictures import describe
from colorize_core.subspace.options import (
    ERROR_NORMS,
    LABEL_METHODS,
    LABEL_RANGES,
    ErrorNorm,
    LabelMethod,
    LabelSettings,
)

NO_RIVAL = "nothing"


class SetupPanel(SidePanel):
    def __init__(self, controller: Controller, commands: Actions) -> None:
        super().__init__(272)
        self._controller = controller
        self._title = dialogs.label(role="heading", wrap=True)
        self._about, self._given, self._method_text = (
            dialogs.label(role="muted", wrap=True) for _ in range(3)
        )
        self._reread = push_button(commands["reread"], "Reading options…")
        self.per_class = QSpinBox(minimum=1, maximum=9999, suffix=" a class")
        self.per_class.setAccessibleName("Random labels a class")
        self.method = self._described("Method", LABEL_METHODS)
        self.rival = self._described("Compare with", {NO_RIVAL: "", **LABEL_METHODS})
        self._results = dialogs.label(role="heading", wrap=True)
        self._export = push_button(commands["export_labels"], "Export the labels…")
        self._remarks = dialogs.label(role="muted", wrap=True)
        self.fill(
            *(self._title, self._about, self._reread, 14),
            *(dialogs.label("Labels to start from", "heading"), self._given),
            row(push_button(commands["draw"], "Draw at random"), self.per_class),
            row(
                push_button(commands["file_labels"], "From the file"),
                push_button(commands["clear"], "None"),
            ),
            *(14, dialogs.label("Method", "heading"), self.method, self._method_text),
            row(dialogs.label("Compare with"), self.rival, commands.button("swap", labelled=False)),
            self._advanced(),
            theme.styled(push_button(commands["run"]), "primary"),
            *(6, self._results, self._remarks, self._export, None),
        )
        self._pass_methods_on()
        controller.opened.connect(self._show_dataset)
        controller.changed.connect(self._show_labels)

    def swap_methods(self) -> None:
        """The first method is the one that the samples, the explanation and the exports show."""
        first, second = self.method.currentText(), self.rival.currentText()
        with QSignalBlocker(self.method):
            self.method.setCurrentText(second)
        self.rival.setCurrentText(first)
        self._controller.show_outcomes(self._controller.outcomes[::-1])

    def _described(self, name: str, choices: dict[Any, str]) -> QComboBox:
        box = combo(name, choices, self._pass_methods_on)
        for at, description in enumerate(choices.values()):
            box.setItemData(at, description, Qt.ItemDataRole.ToolTipRole)
        return box

    def _advanced(self) -> Disclosure:
        form = QFormLayout()
        self._numbers: dict[str, QDoubleSpinBox] = {}
        for name, (low, high) in LABEL_RANGES.items():
            default = getattr(LabelSettings(), name)
            box = QDoubleSpinBox(decimals=0 if isinstance(default, int) else 2, maximum=high)
            box.setSingleStep(1 if isinstance(default, int) else 0.05)
            box.setKeyboardTracking(False)
            box.setMinimum(low - box.singleStep() if default is None else low)
            box.setSpecialValueText("automatic" if default is None else "")
            box.setValue(box.minimum() if default is None else default)
            box.valueChanged.connect(self._pass_methods_on)
            form.addRow(name.replace("_", " ").capitalize(), box)
            self._numbers[name] = box
        self._error_norm = self._described("Error norm", ERROR_NORMS)
        self._non_negative = QCheckBox("No negative codes")
        self._non_negative.toggled.connect(self._pass_methods_on)
        form.addRow("Error norm", self._error_norm)
        form.addRow(self._non_negative)
        return Disclosure("Advanced", holding(form))

    def _pass_methods_on(self) -> None:
        numbers: dict[str, Any] = {
            name: box.value() if box.decimals() else round(box.value())
            for name, box in self._numbers.items()
            if box.value() >= LABEL_RANGES[name][0]
        }
        settings = LabelSettings(
            method=cast(LabelMethod, self.method.currentText()),
            error_norm=cast(ErrorNorm, self._error_norm.currentText()),
            non_negative=self._non_negative.isChecked(),
            **numbers,
        )
        self._method_text.setText(LABEL_METHODS[settings.method])
        rival = self.rival.currentText()
        rivals = [] if rival == NO_RIVAL else [replace(settings, method=cast(LabelMethod, rival))]
        self._controller.set_methods((settings, *rivals))

    def _show_dataset(self) -> None:
        session = self._controller.session
        self._title.setText(session.source.title)
        self._about.setText("\n".join([describe(session.dataset) + ".", *session.dataset.notes]))
        self._reread.setVisible(bool(session.dataset.choices))
        self.per_class.setValue(session.suggested_per_class)
        self.per_class.setEnabled(bool(session.dataset.classes))

    def _show_labels(self) -> None:
        session = self._controller.session
        given = f"{session.given_count:,} of {len(session.dataset):,} samples are labelled."
        advice = "Select a sample of each class, and name its class on the right."
        self._given.setText(given if session.given_count else advice)
        self._results.setText("\n".join(outcome.summary for outcome in session.outcomes))
        notes = (note for outcome in session.outcomes for note in outcome.notes)
        self._remarks.setText("\n".join(dict.fromkeys(notes)))
        self._export.setVisible(bool(session.outcomes))
