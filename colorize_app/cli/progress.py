"""What commands tell the user on standard error, while standard output holds their results."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from colorize_core.progress import UNWATCHED, Monitor


def say(message: str) -> None:
    """Print one line, whatever line breaks the message has."""
    print("colorize:", *message.splitlines(), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Monitor]:
    """A monitor that draws a bar, when standard error is a terminal."""
    if not sys.stderr.isatty():
        yield UNWATCHED
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(escape(title), total=1)
        yield Monitor(lambda fraction: bar.update(task, completed=fraction))
