"""Exit statuses, and the one line that explains a failure."""

from enum import IntEnum

import click

from otsolve.runtime.errors import LimitError, ServerError


class Status(IntEnum):
    """How the process ends."""

    ANSWERED = 0
    INCONSISTENT = 1
    BAD_INPUT = 2
    STOPPED = 3
    SERVER_FAILED = 4
    INTERRUPTED = 130


def say(message: str) -> None:
    """Write one line to standard error, with any control characters in a label spelled out."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in message)
    click.echo(f"otsolve: {line}", err=True)


def complain(error: Exception) -> Status:
    """Explain an error to the user, and return the status that goes with it."""
    match error:
        case click.UsageError():
            say(f"{' '.join(error.format_message().split())} (see --help)")
        case MemoryError():
            say("the job needs more memory than this machine has")
        case _:
            say(str(error))
    if isinstance(error, ServerError):
        return Status.SERVER_FAILED
    return Status.STOPPED if isinstance(error, LimitError | MemoryError) else Status.BAD_INPUT
