"""Turning a failure into a sentence for the user."""

import logging


def explain(error: Exception) -> str:
    """The error's own words if it was written for users. Anything else is a bug, and is logged."""
    if isinstance(error, ValueError | OSError):
        message = str(error)
        return message[:1].upper() + message[1:] if message.split(" ")[0].isalpha() else message
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job."
    logging.getLogger("colorize").error("unexpected failure", exc_info=error)
    return f"Something went wrong inside Colorize ({type(error).__name__}: {error})."
