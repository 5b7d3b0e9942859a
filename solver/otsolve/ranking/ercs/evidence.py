"""From observed winners to conditions on rankings, keeping track of where each ERC came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.bits import RowSet, lowest, members
from otsolve.model.constraints import Domination
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.results.ranking import Pair, Parse, Tie
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.demotion import minimal_conflict
from otsolve.ranking.ercs.pairs import a_priori_ercs, pair_table, winner_loser_pairs
from otsolve.ranking.ercs.table import ErcTable


@dataclass(frozen=True)
class Evidence:
    """The conditions that some data put on a ranking.

    The table has the rows of the choices first, then the other winner–loser pairs or the given
    ERCs, and the a priori rankings last.

    Attributes:
        winners, losers: The two candidates behind each row that comes from tableaux.
    """

    data: Tableaux | ErcSet
    conditions: Conditions
    winners: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    losers: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, data: Tableaux | ErcSet, forms: Sequence[int] | None = None) -> Self:
        """The evidence of some ERCs, or of the given overt forms (by default, those observed)."""
        if isinstance(data, ErcSet):
            ercs = [*data.ercs, *a_priori_ercs(data.constraints)]
            return cls(data, Conditions.of(ercs, len(data.constraints)))
        form_of = data.forms.of
        wanted = data.forms.frequencies[form_of] if forms is None else np.isin(form_of, forms)
        return cls._of_pairs(data, *_pairs(data, wanted.nonzero()[0]))

    def with_parses(self, rows: RowSet) -> "Evidence":
        """The evidence if the parses in these rows were observed, each against all its rivals."""
        data = self.data
        if isinstance(data, ErcSet) or not self.conditions.choices:
            return self
        parses = np.unique(self.winners[members(rows & self.observed)])
        return self._of_pairs(data, *winner_loser_pairs(data.starts, parses, len(data.constraints)))

    @classmethod
    def _of_pairs(
        cls, data: Tableaux, winners: Ints, losers: Ints, choices: tuple[Choice, ...] = ()
    ) -> Self:
        table = pair_table(data.dense, winners, losers, a_priori_ercs(data.constraints))
        required = (1 << table.height) - 1 - sum(map(sum, choices))
        return cls(data, Conditions(table, required, choices), winners, losers)

    @property
    def observed(self) -> RowSet:
        """The rows that come from the data and not from a priori rankings."""
        return (1 << self.conditions.table.height - len(self.data.constraints.a_priori)) - 1

    def pair(self, row: int) -> Pair:
        """A row, traced to its source."""
        data, table = self.data, self.conditions.table
        erc = table.erc(row)
        if not self.observed >> row:
            return a_priori_pair(erc, data.constraints.a_priori[row - table.height])
        if isinstance(data, ErcSet):
            label = data.labels[row] if data.labels else f"ERC {row + 1}"
            return Pair(erc, label=label, row=data.rows[row] if data.rows else 0)
        return pair_of(data, erc, int(self.winners[row]), int(self.losers[row]))

    def parse(self, option: RowSet) -> Parse:
        """The parse that an option of a choice stands for."""
        assert isinstance(self.data, Tableaux)
        return parse_of(self.data, int(self.winners[lowest(option)]))

    def ties(self) -> tuple[Tie, ...]:
        """The observed outputs that have the same violations as unobserved ones."""
        data, table = self.data, self.conditions.table
        if isinstance(data, ErcSet):
            return ()
        rivals: dict[tuple[int, str], dict[str, None]] = {}
        for row in members(table.ties):
            winner, loser = self.winners.item(row), self.losers.item(row)
            if winner != loser and not data.forms.frequencies[data.forms.of[loser]]:
                key = int(data.tableau_of[winner]), data.outputs[winner]
                rivals.setdefault(key, {})[data.outputs[loser]] = None
        return tuple(Tie(data.inputs[t], won, tuple(rivals[t, won])) for t, won in sorted(rivals))


def pair_of(tableaux: Tableaux, erc: Erc, winner: int, loser: int) -> Pair:
    """An ERC, traced to two candidates."""
    return Pair(
        erc,
        tableaux.inputs[tableaux.tableau_of[winner]],
        tableaux.label(winner),
        tableaux.label(loser),
        row=tableaux.row(loser),
        winner_row=tableaux.row(winner),
    )


def a_priori_pair(erc: Erc, domination: Domination) -> Pair:
    """An ERC, traced to an a priori ranking."""
    return Pair(erc, label=f"a priori: {domination}")


def parse_of(tableaux: Tableaux, candidate: int) -> Parse:
    """A candidate, as the chosen parse of its overt form."""
    return Parse(
        tableaux.inputs[tableaux.tableau_of[candidate]],
        tableaux.outputs[candidate],
        tableaux.hidden[candidate] if tableaux.hidden else "",
        candidate,
        tableaux.row(candidate),
    )


def _pairs(tableaux: Tableaux, parses: Ints) -> tuple[Ints, Ints, tuple[Choice, ...]]:
    """The winner and loser of each row, and the choices among rows."""
    starts, size = tableaux.starts, len(tableaux.constraints)
    if len(tableaux.forms) == len(tableaux.outputs):
        return *winner_loser_pairs(starts, parses, size), ()
    form_of = tableaux.forms.of[parses]
    unambiguous = np.bincount(form_of)[form_of] == 1
    winners: list[int] = []
    losers: list[int] = []
    choices: dict[int, list[RowSet]] = {}
    for parse in parses[~unambiguous].tolist():
        rivals = _informative_losers(tableaux, parse)
        rows = ((1 << len(rivals)) - 1) << len(losers)
        choices.setdefault(tableaux.forms.of[parse], []).append(rows)
        winners += [parse] * len(rivals)
        losers += rivals
    plain = winner_loser_pairs(starts, parses[unambiguous], size)
    won, lost = np.hstack([np.array([winners, losers], np.int64), plain])
    return won, lost, tuple(map(tuple, choices.values()))


def _informative_losers(tableaux: Tableaux, parse: int) -> list[int]:
    """The rivals that decide whether a parse wins and, if it can, those that it ties with."""
    span = tableaux.spans[tableaux.tableau_of[parse]]
    table = ErcTable.comparing(tableaux.dense[parse], tableaux.dense[span.start : span.stop])
    every = (1 << len(span)) - 1
    rows = minimal_conflict(table, every) or [*table.strongest(every), *members(table.ties)]
    return [span.start + row for row in rows]
