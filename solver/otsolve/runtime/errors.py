"""The exceptions that otsolve raises. Inconsistent data is an answer, not one of these."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import get_args


class OtsolveError(Exception):
    """The base of every error whose message is meant for the user."""


class InputError(OtsolveError, ValueError):
    """Bad input. The message names the place, the cause and the cure.

    ``field`` is the argument or attribute at fault, where there is one.
    """

    def __init__(self, message: str, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class LimitError(OtsolveError):
    """The job is past a stated limit, so there is no answer either way."""


class DeadlineError(LimitError):
    """The time allowed for the job ran out."""


class ServerError(OtsolveError):
    """The server is unreachable or failed."""


def require(condition: object, field: str, expectation: str) -> None:
    """Refuse an argument unless ``condition`` holds."""
    if not condition:
        raise InputError(f"{field} must be {expectation}", field)


def require_choice(value: str, choices: object, field: str) -> None:
    """Refuse ``value`` unless the ``Literal`` type ``choices`` lists it."""
    if value not in get_args(choices):
        require(False, field, f'one of {", ".join(get_args(choices))}, not "{value}"')


def suggestion(name: str, known: Iterable[str]) -> str:
    """A clause that offers the known name nearest to a mistyped one, or a few if none is near.

    >>> suggestion("onst", ["Onset", "Max"])
    ' (did you mean "Onset"?)'
    >>> suggestion("Ident", ["Coda", "Max"])
    ' (choose among "Coda", "Max")'
    """
    from difflib import get_close_matches

    folded = {other.casefold(): other for other in known}
    if nearest := get_close_matches(name.casefold(), folded, n=1, cutoff=0.45):
        return f' (did you mean "{folded[nearest[0]]}"?)'
    names = [f'"{other}"' for other in folded.values()]
    return f" (choose among {', '.join(names[:12])}{', …' * (len(names) > 12)})" if names else ""


@contextmanager
def naming(place: object, field: str = "") -> Iterator[None]:
    """Put a file, word or input before the message of an error from code that knows only its data.

    ``field`` replaces the argument that the error names.
    """
    try:
        yield
    except InputError as error:
        joint = "," if str(error).startswith("row ") else ":"
        raise InputError(f"{place}{joint} {error}", field or error.field) from None
