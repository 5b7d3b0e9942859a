"""Answers to questions about the rankings that fit observed data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from otsolve.model.constraints import Domination
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.ranking import Ranking
from otsolve.model.results.outcome import BigInt, Outcome, Result

EngineName = Literal["auto", "sat", "cp-sat", "demotion"]
"""A solver for rankings. ``"auto"`` asks for a choice, so a result never names it."""


@dataclass(frozen=True)
class Pair:
    """An ERC and where it came from.

    From tableaux it has an input, a winner, a loser and their file rows (``row`` is the loser's;
    0 is unknown). A given ERC or an a priori ranking has a ``label`` instead. In a derivation,
    ``label`` names the step.
    """

    erc: Erc
    input: str = ""
    winner: str = ""
    loser: str = ""
    label: str = ""
    row: int = 0
    winner_row: int = 0


@dataclass(frozen=True)
class Parse:
    """The parse chosen for an overt form that has several: its label, number and file row."""

    input: str
    output: str
    hidden: str
    candidate: int
    row: int


@dataclass(frozen=True)
class Outputs:
    """Some outputs of one input."""

    input: str
    outputs: tuple[str, ...]


@dataclass(frozen=True)
class Tie:
    """An observed winner, and the unobserved outputs that no ranking can tell from it."""

    input: str
    winner: str
    rivals: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """What every answer about observed data says first.

    Attributes:
        constraints: The names of the columns of every ERC in the answer.
        consistent: Whether any grammar fits.
        conflict: If none does, pairs that cannot hold together, though any fewer can.
        variation: Inputs observed with several outputs that never win together.
        ties: Winners that share their violations with an unobserved output.
        unobserved: Inputs with no observed output, which therefore say nothing.
        nothing_observed: Whether that is every input, so that any grammar fits.
    """

    constraints: tuple[str, ...]
    consistent: bool
    conflict: tuple[Pair, ...] = ()
    variation: tuple[Outputs, ...] = ()
    ties: tuple[Tie, ...] = ()
    unobserved: tuple[str, ...] = ()
    nothing_observed: bool = False

    @property
    def outcome(self) -> Outcome:
        """Answered, unless the data are inconsistent."""
        return Outcome.ANSWERED if self.consistent else Outcome.INCONSISTENT


@dataclass(frozen=True, kw_only=True)
class Check(Verdict):
    """A ranking that fits the data, the parses that win under it, and the engine that ran.

    Every ranking that keeps the order of the ``strata`` fits too. A large project has none, since
    they take more losers to find than one ranking does.
    """

    ranking: Ranking | None = None
    parses: tuple[Parse, ...] = ()
    engine: EngineName | None = None
    strata: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, kw_only=True)
class Strata(Verdict):
    """A stratified hierarchy, highest stratum first, for the listed choice of parses."""

    strata: tuple[tuple[str, ...], ...] = ()
    parses: tuple[Parse, ...] = ()


@dataclass(frozen=True)
class Argument:
    """An ERC of a basis, and winner–loser pairs that together entail it."""

    erc: Erc
    support: tuple[Pair, ...]


@dataclass(frozen=True, kw_only=True)
class Basis(Verdict):
    """The fewest ERCs that say all that the data say, for the listed choice of parses.

    ``exhaustive`` is false when another choice of parses fits too. The basis then describes only
    some of the rankings that fit.
    """

    ercs: tuple[Argument, ...] = ()
    parses: tuple[Parse, ...] = ()
    exhaustive: bool = True


@dataclass(frozen=True, kw_only=True)
class Dominations(Verdict):
    """The dominations that hold in every ranking that fits."""

    dominations: tuple[Domination, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Count(Verdict):
    """Exactly ``count`` of the ``total`` rankings fit."""

    count: BigInt = 0
    total: BigInt


@dataclass(frozen=True, kw_only=True)
class Sample(Verdict):
    """Independent uniform draws from the rankings that fit."""

    rankings: tuple[Ranking, ...] = ()


@dataclass(frozen=True)
class Share:
    """An overt form wins in ``count`` rankings, which is ``share`` of those that fit."""

    output: str
    count: BigInt
    share: float


@dataclass(frozen=True)
class Forecast:
    """What may win for an unobserved input, and the bits that hearing the answer would give."""

    input: str
    shares: tuple[Share, ...]
    entropy: float


@dataclass(frozen=True, kw_only=True)
class Forecasts(Verdict):
    """Forecasts for the unobserved inputs, and the best to elicit next, if any is in doubt."""

    forecasts: tuple[Forecast, ...] = ()
    elicit: str | None = None


@dataclass(frozen=True, kw_only=True)
class Weighting(Verdict):
    """Harmonic Grammar weights under which each winner beats each loser by at least 1.

    When there are none, ``multipliers`` is the proof: the conflict's differences in violations,
    added in these proportions, favour no winner on any constraint. With hidden structure it
    takes several such proofs to rule out every choice of parses, and ``cases`` numbers them.
    """

    weights: Mapping[str, float] | None = None
    parses: tuple[Parse, ...] = ()
    multipliers: tuple[float, ...] = ()
    cases: tuple[int, ...] = ()


@dataclass(frozen=True)
class Comparison(Result):
    """How the rankings of two sets of data relate.

    Attributes:
        entails: Every ranking that fits the first fits the second.
        entailed: Every ranking that fits the second fits the first.
        equivalent: Both.
        only_first: A ranking that fits the first alone, if there is one.
        only_second: A ranking that fits the second alone, if there is one.
        nothing_observed: Whether either is tableaux with no observed output.
    """

    entails: bool
    entailed: bool
    equivalent: bool
    only_first: Ranking | None
    only_second: Ranking | None
    nothing_observed: bool = False


@dataclass(frozen=True)
class Repair(Result):
    """What to set aside so that the rest is consistent.

    Attributes:
        constraints: The names of the columns of ``ercs``.
        observations: The observations set aside, when the data are tableaux.
        ercs: The ERCs set aside, when the data are ERCs.
        cost: Their number, or their total frequency.
        lower_bound: No repair costs less than this.
        optimal: Whether the cost is proved to be the least.
        ranking: A ranking that fits the rest.
        nothing_observed: Whether the data are tableaux with no observed output.
    """

    constraints: tuple[str, ...]
    observations: tuple[Observation, ...]
    ercs: tuple[Pair, ...]
    cost: float
    lower_bound: float
    optimal: bool
    ranking: Ranking
    nothing_observed: bool = False

    @property
    def outcome(self) -> Outcome:
        """Stopped, unless the repair is proved optimal."""
        return Outcome.ANSWERED if self.optimal else Outcome.STOPPED


@dataclass(frozen=True)
class Rankings(Result):
    """A stream of rankings, gathered for display, and the engine that found them."""

    engine: EngineName | None = field(default=None, kw_only=True)
    nothing_observed: bool = field(default=False, kw_only=True)
    rankings: tuple[Ranking, ...]
    complete: bool
