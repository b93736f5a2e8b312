"""A progress bar for long commands."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.markup import escape
from rich.progress import Progress

from colorize_core.progress import Monitor


@contextmanager
def progress_bar(title: str) -> Iterator[Monitor]:
    """A monitor that draws on standard error, when that is a terminal."""
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(escape(title), total=1)
        yield Monitor(lambda fraction: bar.update(task, completed=fraction))
