"""The command line. Commands import their libraries when they run, so that help is instant."""

import sys
import warnings
from collections.abc import Sequence
from importlib.metadata import version

from cyclopts import App, CycloptsError

from colorize_app.cli.window import window

COMMANDS = ("run", "demo", "stats", "label", "evaluate")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A failure prints one line."""
    app = App(
        name="colorize",
        help="Colour pictures from a few strokes, and label datasets from a few examples.",
        version=lambda: version("colorize"),
        result_action="return_value",
    )
    app.default(window)
    for name in COMMANDS:
        app.command(f"colorize_app.cli.{name}:{name}", name=name)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            return int(app(arguments, exit_on_error=False, print_error=False) or 0)
    except CycloptsError as error:
        _say(str(error))
        return 2
    except (ValueError, OSError) as error:
        _say(str(error))
    except MemoryError:
        _say("there is not enough memory for this job")
    return 1


def _say(message: str) -> None:
    print("colorize:", *message.split(), file=sys.stderr)
