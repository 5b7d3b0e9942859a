"""What wins under a grammar."""

from collections.abc import Mapping
from dataclasses import dataclass

from otsolve.model.ranking import Ranking
from otsolve.model.results.outcome import Result
from otsolve.model.tableaux import Tableaux


@dataclass(frozen=True)
class Evaluation(Result):
    """Tableaux evaluated under a ranking or under weights.

    Attributes:
        tableaux: What was evaluated.
        order: The constraints, highest or heaviest first. Under strata, one of their orders.
        winners: The winner of each tableau, with tied or undecided winners joined by " ~ ".
        candidates: The numbers of the winning candidates.
        fatal: Under a ranking, the column that puts each candidate out in ``order``; -1 if none.
        weights: The weights, if any were given.
        penalties: Under weights, each candidate's weighted sum of violations.
        errors: The inputs with an observed output that does not win.
        strata: The ranking that was given, if a stratum of it has several constraints.
        undecided: The inputs whose winner depends on the order within a stratum.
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
