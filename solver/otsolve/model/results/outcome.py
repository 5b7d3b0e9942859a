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
