"""A beam search from the top of the ranking down, which may find parses but refutes nothing.

Where many constraints mark many candidates, clauses over pairs of constraints are too long to guide
a solver. But the top of a ranking can be judged by the chance that a random rest would fit. A parse
with n rivals left wins about once in n + 1 times, an overt form has the sum of the chances of its
parses, and the data have the product over their forms. Each step keeps the likeliest tops.
"""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from otsolve.model.arrays import Floats, Ints
from otsolve.model.bits import RowSet, members, unpack
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.runtime.progress import report

_RIVALS = 16
"""The required rows are weighed in runs of so many, as if each run were one form's."""
_BROKEN = 2.0**40
"""A row that proves false counts as this many rivals."""
_MOST_WORK = 2_000_000_000
"""The search gives up once it has weighed this many cells, which takes some seconds."""
_BATCH_CELLS = 1 << 19
_STEP_CELLS = 10_000
"""Besides its cells, weighing one top takes as long as this many."""


class BeamSearch:
    """Searches with ever wider beams, for propagated conditions in which every row has an L."""

    def __init__(self, conditions: Conditions) -> None:
        table = conditions.table
        self._conditions, self._placement = conditions, Placement(conditions)
        self._width, self._spent = 1, 0
        required = members(conditions.required & table.demanding)
        forms = [[required[at : at + _RIVALS]] for at in range(0, len(required), _RIVALS)]
        forms += [list(map(members, choice)) for choice in conditions.choices]
        parses = list(chain.from_iterable(forms))
        rows = np.fromiter(chain.from_iterable(parses), int)
        parse = np.repeat(np.arange(len(parses)), list(map(len, parses)))
        form = np.repeat(np.arange(len(forms)), list(map(len, forms)))
        self._parses = _ones(parse, rows, (len(parses), table.height))
        self._forms = _ones(form, np.arange(len(parses)), (len(forms), len(parses)))
        # For each parse and column, what placing that column does to the number of its rivals.
        shape, effects = (len(parses) * table.size, table.height), []
        for marks in table.w, table.l:
            columns, marked = unpack(marks, table.height)[:, rows].nonzero()
            effects.append(_ones(parse[marked] * table.size + columns, rows[marked], shape))
        self._effects = effects[1] * np.float32(_BROKEN) - effects[0]
        self._cells = shape[0] + self._effects.nnz // 4 + _STEP_CELLS

    def guess(self, widest: int) -> RowSet | None:
        """Consistent rows that meet the conditions, if a beam no wider than this finds some.

        A later call goes on with the next width.
        """
        while 0 < self._width <= widest and self._spent < _MOST_WORK:
            if (top := self._descend()) is not None:
                order = [*top, *range(self._conditions.table.size)]
                return self._conditions.required | sum(self._conditions.met_by(order))
        return None

    def _descend(self) -> tuple[int, ...] | None:
        """The top of a ranking that fits. If the beam held every top, there is no next width."""
        beam: dict[RowSet, tuple[int, ...]] = {self._placement.start: ()}
        full = False
        report("width of the search for parses", self._width)
        while beam and 0 not in beam:
            self._spent += len(beam) * self._cells
            if self._spent > _MOST_WORK:
                return None
            before, beam = beam, {}
            for rows, column in self._moves(list(before)):
                for left in self._placement.tops(rows, [column]).values():
                    beam.setdefault(left, (*before[rows], column))
                if len(beam) == self._width:
                    full = True
                    break
        self._width = self._width * 3 if full else 0
        return beam.get(0)

    def _moves(self, states: Sequence[RowSet]) -> Iterator[tuple[RowSet, int]]:
        """Each set of undecided rows with each column that can go on top of it, likeliest first."""
        batch, size = 1 + _BATCH_CELLS // self._cells, self._conditions.table.size
        batches = (states[at : at + batch] for at in range(0, len(states), batch))
        surprisal = np.concatenate(list(map(self._surprisal, batches))).ravel()
        [possible] = np.isfinite(surprisal).nonzero()
        for move in possible[surprisal[possible].argsort(kind="stable")].tolist():
            if states[move // size] & self._conditions.table.w[move % size]:
                yield states[move // size], move % size

    def _surprisal(self, states: Sequence[RowSet]) -> Floats:
        """For each state and column, minus the log of the chance once that column is on top."""
        table = self._conditions.table
        undecided = unpack(states, table.height).T.astype(np.float32, order="C")
        rivals = self._parses @ undecided
        met = self._forms @ rivals == 0
        left = (self._effects @ undecided).reshape(-1, table.size, len(states))
        left += np.where(rivals, rivals + 1, np.float32(_BROKEN))[:, None]
        chances = self._forms @ np.reciprocal(left, out=left).reshape(len(left), -1)
        chances = chances.reshape(-1, table.size, len(states)) + met[:, None]
        possible = chances.min(axis=0) > _BROKEN**-0.5
        return np.where(possible, -np.log(np.minimum(chances, 1)).sum(axis=0), np.inf).T


def _ones(rows: Ints, columns: Ints, shape: tuple[int, int]) -> "csr_array[np.float32]":
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
