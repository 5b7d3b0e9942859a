"""Answers to questions about what a system of tableaux can generate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial

from otsolve.model.constraints import Domination
from otsolve.model.erc import Erc
from otsolve.model.results.outcome import BigInt, Result
from otsolve.model.results.ranking import Pair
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
    """A stream of languages, gathered for display with the names of inputs and constraints.

    With ``hasse``, the display has a Hasse diagram for each language.
    """

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    hasse: bool = field(default=False, kw_only=True)
    languages: tuple[Language, ...]
    complete: bool

    @classmethod
    def over(cls, tableaux: Tableaux, hasse: bool = False) -> Gather[Language]:
        """What gathers a stream of the languages of these tableaux."""
        return partial(cls, tableaux.constraints.names, tableaux.inputs, hasse=hasse)


@dataclass(frozen=True)
class Implication:
    """Every language that maps ``input`` to ``output`` also has the mappings in ``implies``.

    Those are positions in the T-order's list. ``languages`` is how many have this mapping, and
    ``group`` is the position of the first mapping that just the same languages have.
    """

    input: str
    output: str
    languages: int
    implies: tuple[int, ...]
    group: int


@dataclass(frozen=True)
class TOrder(Result):
    """The implicational universals of a typology of this many ``languages``.

    If the implications would pass the limit on results, they are ``abridged``: the first mapping
    of each group then stands for the rest, which imply nothing and are implied by nothing.
    """

    languages: int
    mappings: tuple[Implication, ...]
    abridged: bool = False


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


@dataclass(frozen=True)
class Attestation:
    """An attested language, and the positions of the ``languages`` that have all of its forms.

    If there are none, ``conflict`` has winner–loser pairs that no grammar satisfies together.
    """

    name: str
    languages: tuple[int, ...]
    conflict: tuple[Pair, ...] = ()


@dataclass(frozen=True)
class AttestedTypology(Result):
    """A whole typology, set against the languages that are known.

    Attributes:
        attested: Each named language.
        unattested: The positions of the languages that match no named one, if any is named.
        observed: The same match for the observations in the data, on request.
    """

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    languages: tuple[Language, ...]
    attested: tuple[Attestation, ...]
    unattested: tuple[int, ...]
    observed: Attestation | None = None
    hasse: bool = False


@dataclass(frozen=True)
class Supports(Result):
    """Minimal sets of the ``inputs`` that tell this many ``languages`` apart, smallest first."""

    inputs: tuple[str, ...]
    languages: int
    supports: tuple[tuple[str, ...], ...]
    complete: bool


@dataclass(frozen=True)
class Border:
    """Two languages, by position, that one swap of adjacent constraints turns into each other.

    Each of the ``swaps`` is such a pair of constraints, in the order that ``first`` has them in.
    """

    first: int
    second: int
    swaps: tuple[Domination, ...]


@dataclass(frozen=True)
class Typohedron(Result):
    """The languages of a typology, and the borders between them."""

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    languages: tuple[Language, ...]
    edges: tuple[Border, ...]


@dataclass(frozen=True)
class LanguageOrder:
    """How one constraint must order the languages, in any tableaux that have this typology.

    Attributes:
        classes: The positions of the languages, in sets that it must treat as equal.
        preferences: Pairs of languages across a border, of which it must prefer the first.
    """

    constraint: str
    classes: tuple[tuple[int, ...], ...]
    preferences: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Moat(Result):
    """Merchant and Prince's Mother of All Tableaux: each constraint's order of the languages."""

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    languages: tuple[Language, ...]
    orders: tuple[LanguageOrder, ...]
