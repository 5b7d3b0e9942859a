"""The three ways in which an operation ends: yes, no, and stopped at a limit."""

from enum import Enum, auto
from typing import Annotated

from otsolve.model.displayable import Displayable

BigInt = Annotated[int, "decimal"]
"""An exact integer that outgrows 64 bits, so JSON and gRPC carry it as a decimal string."""


class Outcome(Enum):
    """How an operation ended."""

    ANSWERED = auto()
    INCONSISTENT = auto()
    STOPPED = auto()


class Result(Displayable):
    """The base of what operations return."""

    @property
    def outcome(self) -> Outcome:
        """Whether this is an answer, a proof that there is none, or the best found so far."""
        return Outcome.ANSWERED

    def __bool__(self) -> bool:
        """Whether the data are consistent. A result that does not say is neither true nor false."""
        known = vars(self)
        if "consistent" in known:
            return bool(known["consistent"])
        answers = [name for name, value in known.items() if isinstance(value, bool)] or known
        raise TypeError(
            f"a {type(self).__name__} is neither true nor false "
            f"(read one of its attributes: {', '.join(answers)})"
        )
