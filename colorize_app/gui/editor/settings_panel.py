"""How the strokes' colour spreads."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from colorize_app.gui import dialogs
from colorize_app.gui.actions import Actions
from colorize_app.gui.disclosure import Disclosure
from colorize_app.gui.editor.controls import Dial, column, row
from colorize_app.gui.editor.session import Session
from colorize_core.options import GUIDES, METHODS, RANGES, Basis, Method, Settings

STYLES: dict[Method, str] = {
    "smooth": "Photo: smooth",
    "quadratic": "Photo: soft",
    "l1": "Photo: even",
    "lp": "Photo: most even",
    "spectral": "Photo: broad shapes",
    "flat": "Line art: flat colours",
}
BASES: dict[Basis, str] = {
    "walk": "Random walk",
    "laplacian": "Laplacian",
    "normalised": "Normalised Laplacian",
    "joined": "All three, joined",
}


def travel_words(reach: float) -> str:
    if reach == 0:
        return "To the nearest edge"
    return ("Nearby", "To similar areas", "Across the picture")[min(int(reach * 3), 2)]


class SettingsPanel(QWidget):
    def __init__(self, session: Session, actions: Actions, use_objects: Callable[[], None]) -> None:
        super().__init__()
        self._session, self._use_objects = session, use_objects
        self._shown: Settings | None = None
        self._dials: dict[str, Dial] = {}
        self.method = self._choice("method", "Style", STYLES)
        self.description = dialogs.label(role="muted", wrap=True)
        self.travel = Dial("Colour travels", RANGES["reach"], travel_words, tip=GUIDES["texture"])
        self.travel.changed.connect(self._set_travel)
        self.travel.slider.sliderReleased.connect(session.end_gesture)
        self.objects = QCheckBox("Recognise things of the same kind")
        self.objects.setToolTip(GUIDES["objects"])
        self.objects.clicked.connect(self._set_objects)
        self.keep = QCheckBox("Keep the picture's own colours")
        self.keep.setToolTip("Change a colour picture only where your strokes reach.")
        self.keep.clicked.connect(lambda keep: self._change("keep_colours", keep))
        saturation = self._dial(
            "saturation", "Saturation", "{:.0%}", "The vividness of all colour."
        )
        gap = self._dial(
            "gap", "Close gaps up to", "{:.0f} px", "Breaks in a line that hold colour."
        )
        self._for_photos = column(self.travel, self.objects, saturation)
        buttons = row(actions.button("fill_regions"), actions.button("hide_ink"), None)
        self._for_line_art = column(gap, buttons)
        self._advanced = self._build_advanced()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        style = column(self.method, self.description, spacing=4)
        for part in (style, self._for_photos, self._for_line_art, self.keep, self._advanced):
            layout.addWidget(part)
        session.changed.connect(self._follow_session)

    def _build_advanced(self) -> QWidget:
        self._method_name = dialogs.label(role="muted")
        self.basis = self._choice("basis", "Basis", BASES)
        self._basis_row = row(dialogs.label("Basis"), self.basis)
        luma_tip = "The step in lightness that counts as an edge."
        content = column(
            self._dial("luma_width", "Lightness width", "{:.3f}", luma_tip, curve=4),
            self._dial("spatial_width", "Spatial width", "{:.2f} px", "How far a pixel looks."),
            self._dial("p", "Exponent p", "{:.2f}", "The lower, the fewer changes of colour."),
            self._basis_row,
            self._method_name,
        )
        return Disclosure("Advanced", content)

    def _choice(self, field: str, name: str, choices: dict[Any, str]) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(name)
        box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for value, text in choices.items():
            box.addItem(text, value)
            box.setItemData(box.count() - 1, METHODS.get(value), Qt.ItemDataRole.ToolTipRole)
        box.activated.connect(lambda: self._change(field, box.currentData()))
        return box

    def _dial(self, field: str, name: str, form: str, tip: str, curve: float = 1) -> Dial:
        dial = self._dials[field] = Dial(name, RANGES[field], form.format, tip=tip, curve=curve)
        whole = isinstance(getattr(Settings(), field), int)
        dial.changed.connect(lambda v: self._change(field, round(v) if whole else v, gesture=field))
        dial.slider.sliderReleased.connect(self._session.end_gesture)
        return dial

    def _change(self, field: str, value: object, gesture: str | None = None) -> None:
        self._session.document.change_settings(gesture, **{field: value})

    def _set_travel(self, reach: float) -> None:
        guide = "objects" if self.objects.isChecked() else "texture" if reach else "edges"
        self._session.document.change_settings("travel", reach=reach, guide=guide)

    def _set_objects(self, wanted: bool) -> None:
        if wanted:
            self.objects.setChecked(False)  # until the model is there
            self._use_objects()
        else:
            self._change("guide", "texture")

    def _follow_session(self) -> None:
        settings, picture = self._session.artwork.settings, self._session.document.picture
        self.keep.setVisible(picture.pixels.ndim == 3)
        if settings == self._shown:
            return
        self._shown, method = settings, settings.method
        self.method.setCurrentIndex(self.method.findData(method))
        self.basis.setCurrentIndex(self.basis.findData(settings.basis))
        self.description.setText(METHODS[method])
        self._method_name.setText(f"On the command line: --method {method}")
        self.travel.show_value(0 if settings.chosen_guide == "edges" else settings.reach)
        self.objects.setChecked(settings.guide == "objects")
        self.keep.setChecked(settings.keep_colours)
        for field, dial in self._dials.items():
            dial.show_value(getattr(settings, field))
        for part, shown in (
            (self._for_photos, method != "flat"),
            (self._advanced, method != "flat"),
            (self._for_line_art, method == "flat"),
            (self._dials["p"], method == "lp"),
            (self._basis_row, method == "spectral"),
        ):
            part.setVisible(shown)
