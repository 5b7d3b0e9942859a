"""What constraints mean."""

from dataclasses import dataclass

from otsolve.model.results.outcome import Result


@dataclass(frozen=True)
class Definition:
    """A constraint assigns one violation for each ``meaning``. A project writes ``notation``."""

    name: str
    meaning: str
    notation: str


@dataclass(frozen=True)
class Definitions(Result):
    """The constraints of a project, or the standard ones."""

    constraints: tuple[Definition, ...]
