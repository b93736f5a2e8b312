"""Pictures that zoom and pan as one."""

import numpy as np
from PySide6.QtCore import QObject, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from colorize_app.gui import theme
from colorize_core.compute import Array

MOST_ZOOM = 32.0
ZOOM_A_NOTCH = 1.25


class SharedView(QObject):
    """`centre` is the point in the middle of each pane, in fractions of the picture's sides."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.zoom, self.centre = 1.0, QPointF(0.5, 0.5)

    def move_to(self, zoom: float, centre: QPointF) -> None:
        margin = 0.5 / zoom
        x, y = (min(max(value, margin), 1 - margin) for value in (centre.x(), centre.y()))
        self.zoom, self.centre = zoom, QPointF(x, y)
        self.changed.emit()


class Pane(QWidget):
    """One picture, or a few words in its place. The wheel zooms and a drag pans."""

    def __init__(self, view: SharedView, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.picture, self.message = QImage(), ""
        self._overview = self.picture
        self._view, self._grabbed = view, QPointF()
        view.changed.connect(self.update)

    def show_picture(self, rgb: Array, overview: Array | None = None) -> None:
        """An `overview` stands in for the picture while single pixels are too small to see."""
        self.picture, self.message = to_image(rgb), ""
        self._overview = self.picture if overview is None else to_image(overview)
        self.update()

    def show_message(self, message: str) -> None:
        self.picture, self.message = QImage(), message
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().canvas))
            if self.picture.isNull():
                painter.setPen(QColor(theme.colours().muted))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.message)
                return
            frame, ratio = self._frame(), self.devicePixelRatioF()
            scale = frame.width() * ratio / self.picture.width()
            picture = self._overview if scale < 2 else self.picture
            if scale < 1:  # the painter's own scaling would skip single pixels, such as hints
                size = (frame.size() * ratio).toSize()
                picture = picture.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale < 3)
            painter.drawImage(frame, picture)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.picture.isNull():
            view = self._view
            zoom = min(
                max(view.zoom * ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), 1), MOST_ZOOM
            )
            offset = self._fractions(event.position() - QRectF(self.rect()).center())
            view.move_to(zoom, view.centre + offset * (1 - view.zoom / zoom))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grabbed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.picture.isNull():
            shift = self._fractions(self._grabbed - event.position())
            self._grabbed = event.position()
            self._view.move_to(self._view.zoom, self._view.centre + shift)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._view.move_to(1, self._view.centre)

    def _frame(self) -> QRectF:
        """Where the whole picture lies, in the pane's coordinates."""
        fitted = QSizeF(self.picture.size()).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        size, centre = fitted * self._view.zoom, self._view.centre
        offset = QPointF(centre.x() * size.width(), centre.y() * size.height())
        return QRectF(QRectF(self.rect()).center() - offset, size)

    def _fractions(self, distance: QPointF) -> QPointF:
        frame = self._frame()
        return QPointF(distance.x() / frame.width(), distance.y() / frame.height())


def to_image(rgb: Array) -> QImage:
    """A copy of (h, w, 3) uint8."""
    rgb = np.ascontiguousarray(rgb)
    height, width, _ = rgb.shape
    borrowed = QImage(rgb.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return borrowed.convertToFormat(QImage.Format.Format_RGB32)
