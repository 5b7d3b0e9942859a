"""Answers to questions about what a system of tableaux can generate."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from otsolve.model.erc import Erc
from otsolve.model.results.outcome import BigInt, Result
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.stream import Gather


@dataclass(frozen=True)
class Language:
    """One language of a typology.

    Attributes:
        winners: The winner of each tableau, with tied winners joined by " ~ ".
        candidates: The numbers of the winning candidates, counted through all the tableaux.
        count: How many rankings give it. 0 marks a language that only weights can give.
        basis: Its skeletal basis, on request.
        weights: Weights that give it, in a Harmonic Grammar typology.
    """

    winners: tuple[str, ...]
    candidates: tuple[int, ...]
    count: BigInt
    basis: tuple[Erc, ...] = ()
    weights: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Typology(Result):
    """A stream of languages, gathered for display with the names of inputs and constraints."""

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    languages: tuple[Language, ...]
    complete: bool

    @classmethod
    def over(cls, tableaux: Tableaux) -> Gather[Language]:
        """What gathers a stream of the languages of these tableaux."""
        return partial(cls, tableaux.constraints.names, tableaux.inputs)


@dataclass(frozen=True)
class Implication:
    """Every language that maps ``input`` to ``output`` also has the mappings in ``implies``.

    Those are positions in the T-order's list. ``languages`` is how many have this mapping.
    """

    input: str
    output: str
    languages: int
    implies: tuple[int, ...]


@dataclass(frozen=True)
class TOrder(Result):
    """The implicational universals of a typology of this many ``languages``."""

    languages: int
    mappings: tuple[Implication, ...]


@dataclass(frozen=True)
class Bound:
    """A candidate that wins under no ranking, and the numbers of the rivals that see to it.

    One bounder is simple harmonic bounding, and several are collective. ``a_priori`` says that
    they need the a priori rankings to do it.
    """

    candidate: int
    bounders: tuple[int, ...]
    a_priori: bool = False


@dataclass(frozen=True)
class Contest:
    """The contenders of one tableau and, if asked for, why the rest are not.

    Candidates are numbered through all the tableaux. ``labels`` has the label of each one
    mentioned, and ``profiles`` counts the contenders with ties as one.
    """

    input: str
    candidates: int
    contenders: tuple[int, ...]
    profiles: int
    bounded: tuple[Bound, ...]
    labels: Mapping[int, str]


@dataclass(frozen=True)
class Contenders(Result):
    """The candidates that win under some ranking."""

    tableaux: tuple[Contest, ...]
