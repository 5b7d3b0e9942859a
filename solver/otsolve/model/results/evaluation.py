"""What wins under a grammar."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from otsolve.model.erc import Erc
from otsolve.model.ranking import Ranking
from otsolve.model.results.outcome import Outcome, Result
from otsolve.model.results.ranking import Basis, Check, Pair
from otsolve.model.tableaux import Tableaux

Layout = Literal["combination", "violation", "comparative"]
"""What the cells of a tableau hold: violations with W and L, violations alone, or W and L alone."""


@dataclass(frozen=True, slots=True)
class Elimination:
    """How a candidate fares under a set of rankings.

    Attributes:
        by: The number of a winner that beats it under every one of them, or -1 if none does.
        fatal: The columns at which that winner can put it out. The highest of them does.
        shaded: The columns that come too late to matter to it, under every ranking.
    """

    by: int = -1
    fatal: tuple[int, ...] = ()
    shaded: tuple[int, ...] = ()


@dataclass(frozen=True)
class Evaluation(Result):
    """Tableaux evaluated under a ranking, under a set of rankings or under weights.

    Attributes:
        tableaux: What was evaluated.
        order: The constraints, highest or heaviest first. Of several rankings, it is one.
        winners: The winner of each tableau, with tied or undecided winners joined by " ~ ".
        candidates: The numbers of the winning candidates.
        fatal: Under a ranking, the column that puts each candidate out in ``order``; -1 if none.
        weights: The weights, if any were given.
        penalties: Under weights, each candidate's weighted sum of violations: minus its harmony.
        errors: The inputs with an observed output that does not win.
        strata: The ranking that was given, if a stratum of it has several constraints.
        undecided: The inputs on whose winner the rankings disagree.
        conditions: What the rankings satisfy, if they are a partial order or are ``inferred``.
        inferred: Whether no grammar was given, so that the rankings are those that fit the data.
        exhaustive: False if they are those for one choice of parses, and another choice fits too.
        refutation: If no grammar was given and no ranking fits, the reason. Nothing then wins.
        eliminations: Under a set of rankings, how each candidate fares.
        probabilities: In MaxEnt, that of each candidate, among all of its input's.
        columns: The constraints to show, in groups that each outrank all the later ones.
        layout: What to show in the cells.
    """

    tableaux: Tableaux
    order: Ranking
    winners: tuple[str, ...]
    candidates: tuple[int, ...]
    fatal: tuple[int, ...] = ()
    weights: Mapping[str, float] | None = None
    penalties: tuple[float, ...] = ()
    errors: tuple[str, ...] = ()
    strata: tuple[tuple[str, ...], ...] = ()
    undecided: tuple[str, ...] = ()
    conditions: tuple[Erc, ...] = ()
    inferred: bool = False
    exhaustive: bool = True
    refutation: Check | None = None
    eliminations: tuple[Elimination, ...] = ()
    probabilities: tuple[float, ...] = ()
    columns: tuple[tuple[str, ...], ...] = ()
    layout: Layout = "combination"

    @property
    def outcome(self) -> Outcome:
        """Answered, unless the grammar was to come from data that are inconsistent."""
        return Outcome.ANSWERED if self.refutation is None else Outcome.INCONSISTENT


@dataclass(frozen=True)
class Proof:
    """The fewest pairs that entail an ERC, and their tableaux unless they are all a priori."""

    pairs: tuple[Pair, ...]
    evaluation: Evaluation | None


@dataclass(frozen=True)
class RankingArguments(Result):
    """A basis, and a proof of each of its ERCs."""

    basis: Basis
    proofs: tuple[Proof, ...]

    @property
    def outcome(self) -> Outcome:
        """That of the basis."""
        return self.basis.outcome
