"""The analysis of a table of paradigms."""

from collections.abc import Mapping
from dataclasses import dataclass

from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.model.project import Project
from otsolve.model.results.lexicon.ur import LexicalEntry
from otsolve.model.results.outcome import Result


@dataclass(frozen=True)
class FilledCell:
    """The likeliest form for a blank in the table, and its probability given the URs."""

    meaning: str
    cell: str
    form: str
    probability: float


@dataclass(frozen=True)
class UnderivedCell:
    """A form of the table that the grammar does not favour, and the one ``predicted`` instead."""

    meaning: str
    cell: str
    form: str
    predicted: str
    input: str


@dataclass(frozen=True)
class Discovery(Result):
    """The morphemes of a table, and a MaxEnt grammar that pronounces them.

    Attributes:
        lexicon: The stems in the order of the rows, and then each cell's affixes.
        weights: Of the project's constraints.
        filled: One for each blank.
        exceptions: The forms that are not the likeliest output of their inputs.
        log_likelihood: Of the table's forms, given the URs.
        converged: Whether the weights are at an optimum.
        prior: The prior on the weights.
        project: The segmented words, the URs, GEN and CON.
    """

    lexicon: tuple[LexicalEntry, ...]
    weights: Mapping[str, float]
    filled: tuple[FilledCell, ...]
    exceptions: tuple[UnderivedCell, ...]
    log_likelihood: float
    converged: bool
    prior: Prior
    project: Project

    @property
    def grammar(self) -> Grammar:
        """The part of the analysis that its project does not hold."""
        return Grammar(self.weights, self.prior)
