"""The candidates that typed tableaux lack, and that matter under the rankings which they allow."""

from collections.abc import Iterator, Sequence

import numpy as np

from otsolve.model.erc import Erc
from otsolve.model.results.audit import Forgotten, Threat
from otsolve.phonology.lattice.graph import Target
from otsolve.phonology.lattice.paths import Path, paths
from otsolve.phonology.system import TIES, Competition
from otsolve.ranking.declared.error_driven import ListedCandidates
from otsolve.ranking.declared.sufficient import add_sufficient_losers
from otsolve.ranking.engines.selection import solve
from otsolve.ranking.ercs.bounding import contender_mask
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.ranking.ercs.table import ErcTable
from otsolve.typologies.audit.marks import Recount, written


class LoserSearch:
    """Completes a listing of the typed candidates, whose conditions ``order`` meets.

    Attributes:
        consistent: Whether any ranking still fits.
    """

    def __init__(self, listing: ListedCandidates, typed: Conditions, order: Sequence[int]) -> None:
        self._listing, self._typed = listing, typed
        add_sufficient_losers(listing, contender_mask, order)
        complete = Evidence.of(listing.tableaux()).conditions
        self.consistent = solve(complete) is not None
        self._fitting = complete if self.consistent else typed
        # Sufficient losers stop at a first conflict, and each winner that must lose is to be named.
        for competition in () if self.consistent else listing.system.competitions:
            listing.add(competition, paths(competition.lattice.optimal(order), 1))

    def forgotten(self, competition: Competition, recount: Recount) -> Iterator[Forgotten]:
        """Those of one input."""
        typed = recount.found[competition.input]
        listed = list(self._listing.candidates[competition].values())

        def is_new(path: Path) -> bool:
            return not any(form.is_met_by(path.text) for form in competition.observed) and not any(
                path.violations == known.violations and form.is_met_by(path.text)
                for form, known in typed
            )

        for form, observation in competition.observed.items():
            new = list(filter(is_new, listed))
            for path, threat, erc in self._threats(competition, form, listed, new):
                if is_new(path):
                    twin = any(path.text == p.text and path[:2] != p[:2] for p in listed)
                    labels = observation.output, written(competition.gen, path, twin)
                    yield Forgotten(competition.input, *labels, threat, erc, path.violations)

    def _threats(
        self, competition: Competition, form: Target, listed: list[Path], new: list[Path]
    ) -> Iterator[tuple[Path, Threat, Erc]]:
        parses = list({p.violations: p for p in listed if form.is_met_by(p.text)}.values())
        for rival in new:
            if any(rival.violations == parse.violations for parse in parses):
                continue
            if solve(_with(self._typed, _ercs(rival, parses))) is not None:
                needed = [_ercs(parse, [rival])[0] for parse in parses]
                possible = (e for e in needed if solve(_with(self._typed, [e])) is not None)
                erc = next(possible, None)
                yield (rival, "changes-ranking", erc) if erc else (rival, "beats", needed[0])
        for parse in parses:
            if (order := solve(_with(self._fitting, _ercs(parse, listed)))) is not None:
                for winner in paths(competition.lattice.optimal(order), TIES):
                    if winner.violations == parse.violations:
                        yield winner, "ties", Erc(0, 0, len(order))


def _ercs(winner: Path, losers: Sequence[Path]) -> list[Erc]:
    marks = np.array([loser.violations for loser in losers])
    table = ErcTable.comparing(np.array(winner.violations), marks)
    return list(map(table.erc, range(len(losers))))


def _with(conditions: Conditions, ercs: Sequence[Erc]) -> Conditions:
    """Some conditions, and all of these ERCs."""
    table = conditions.table.plus(ercs)
    added = (1 << table.height) - (1 << conditions.table.height)
    return Conditions(table, conditions.required | added, conditions.choices)
