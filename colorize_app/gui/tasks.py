"""One job, run off the window's thread."""

import threading
from collections.abc import Callable
from typing import ClassVar, Self

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from colorize_app.model.errors import explain
from colorize_core.progress import Cancelled, Monitor


class Task(QObject):
    """Runs `work(monitor)` once. Connect the signals, then `start()`.

    Every signal arrives on the window's thread, so lambdas are safe to connect. After `cancel()`
    only `finished` arrives. A running task keeps itself alive.
    """

    progressed = Signal(float)
    succeeded = Signal(object)
    failed = Signal(str)
    finished = Signal()
    """Last of all, however the work ended."""

    _advanced = Signal(float)
    _ended = Signal()
    _running: ClassVar[set["Task"]] = set()

    def __init__(self, work: Callable[[Monitor], object]) -> None:
        super().__init__()
        self._cancelled = threading.Event()
        self._result: object = None
        self._error: str | None = None
        self._percent = -1
        self._thread = threading.Thread(target=self._run, args=(work,), name="colorize-task")
        self._advanced.connect(self._pass_on_progress, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._pass_on_outcome, Qt.ConnectionType.QueuedConnection)

    @property
    def is_running(self) -> bool:
        """True from `start()` until the outcome is delivered."""
        return self in self._running

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    def start(self) -> Self:
        self._running.add(self)
        self._thread.start()
        return self

    def cancel(self) -> None:
        """Ask the work to stop, without waiting for it."""
        self._cancelled.set()

    def wait(self) -> None:
        """Block until the work has ended and its signals have been delivered."""
        if self.is_running:
            self._thread.join()
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    @classmethod
    def end_all(cls) -> None:
        """Cancel every task, those of closed windows too, and wait for their threads."""
        tasks = list(cls._running)
        for task in tasks:
            task.cancel()
        for task in tasks:
            task.wait()

    def _run(self, work: Callable[[Monitor], object]) -> None:
        try:
            self._result = work(Monitor(self._note_progress, self._cancelled.is_set))
        except Cancelled:
            self.cancel()
        except Exception as error:
            self._error = explain(error)
        self._ended.emit()

    def _note_progress(self, fraction: float) -> None:
        if (percent := int(fraction * 100)) != self._percent:  # or a tight loop floods the queue
            self._percent = percent
            self._advanced.emit(fraction)

    def _pass_on_progress(self, fraction: float) -> None:
        if not self._cancelled.is_set():
            self.progressed.emit(fraction)

    def _pass_on_outcome(self) -> None:
        self._thread.join()
        self._running.discard(self)
        result, self._result = self._result, None
        if not self._cancelled.is_set():
            if self._error is None:
                self.succeeded.emit(result)
            else:
                self.failed.emit(self._error)
        self.finished.emit()
        self.deleteLater()  # connected closures often hold the task, where Python cannot see them
