"""What is wrong with typed tableaux, by the lights of a declared GEN and CON."""

from dataclasses import dataclass
from typing import Literal

from otsolve.model.erc import Erc
from otsolve.model.results.outcome import Outcome, Result
from otsolve.model.results.ranking import Pair

Threat = Literal["beats", "ties", "changes-ranking"]
"""What a forgotten candidate does to a winner, under the rankings that the tableaux allow.

It beats the winner under all of them, or has the winner's violations, or beats it under some.
"""


@dataclass(frozen=True)
class Miscount:
    """A cell that has ``typed`` marks where CON has ``counted`` them, in the closest ``parse``."""

    input: str
    candidate: str
    parse: str
    constraint: str
    typed: float
    counted: float
    row: int = 0


@dataclass(frozen=True)
class Impossible:
    """A typed candidate that GEN cannot make, and why."""

    input: str
    candidate: str
    reason: str
    row: int = 0


@dataclass(frozen=True)
class Forgotten:
    """A candidate that the tableaux lack, with the ``erc`` that the winner needs against it."""

    input: str
    winner: str
    candidate: str
    threat: Threat
    erc: Erc
    violations: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class Audit(Result):
    """The faults of some tableaux.

    Attributes:
        constraints: The project's constraints, which are the columns of every ERC here.
        passed: Whether there is no fault of any of the next four kinds.
        miscounted: The cells whose marks are wrong.
        impossible: The candidates that GEN cannot make.
        forgotten: Enough candidates that, with them, the tableaux allow only what GEN does.
        conflict: Typed pairs that cannot hold together once their marks are right. Nothing
            forgotten is then sought.
        consistent: Whether some ranking makes every winner beat all of GEN's candidates.
        undeclared: The typed constraints that match none of the project's, and so are not checked.
        untyped: The project's constraints that the tableaux lack.
        unobserved: The inputs with no winner, for which nothing forgotten is sought.
    """

    constraints: tuple[str, ...]
    passed: bool
    miscounted: tuple[Miscount, ...] = ()
    impossible: tuple[Impossible, ...] = ()
    forgotten: tuple[Forgotten, ...] = ()
    conflict: tuple[Pair, ...] = ()
    consistent: bool = True
    undeclared: tuple[str, ...] = ()
    untyped: tuple[str, ...] = ()
    unobserved: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        """Answered, unless the tableaux and the project disagree."""
        return Outcome.ANSWERED if self.passed else Outcome.INCONSISTENT

    def __bool__(self) -> bool:
        return self.passed
