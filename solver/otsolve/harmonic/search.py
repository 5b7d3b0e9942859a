"""The search for every choice of winners that some weights give.

Languages grow one tableau at a time. The weights in hand answer for one winner of the next
tableau, a linear program decides each of the others, and every refusal is recorded as a nogood,
the few choices that caused it, so that it is not worked out twice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from otsolve.harmonic.contenders import can_win
from otsolve.harmonic.linear import a_priori_differences, decide, separate
from otsolve.model.arrays import Floats, Ints, distinct_rows
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.progress import report
from otsolve.typologies.contender_table import alike


@dataclass(eq=False)
class _Winner:
    """A profile that can win: its place in its tableau, and its differences from the rest.

    ``nogoods`` holds sets of winners of earlier tableaux beside which it cannot.
    """

    place: int
    differences: Floats
    nogoods: list[frozenset["_Winner"]] = field(default_factory=list)


class WeightSearch:
    """The profiles that some weights let win, numbered through all the tableaux.

    Attributes:
        candidates: The tied candidates of each profile.
    """

    def __init__(self, tableaux: Tableaux) -> None:
        self._a_priori = a_priori_differences(tableaux.constraints)
        self._least = tableaux.constraints.least_weights
        self._first, self._same = alike(tableaux.dense, tableaux.starts)
        spans = [tableaux.spans[tableau] for tableau in self._first.tolist()]
        found = [_possible_winners(tableaux.dense[span.start : span.stop]) for span in spans]
        self._contests = [winners for winners, _ in found]
        tied = [found[kind][1] for kind in self._same.tolist()]
        self._starts = np.cumsum([0, *map(len, tied)])[:-1]
        self.candidates = [
            [span[row] for row in rows]
            for span, profiles in zip(tableaux.spans, tied, strict=True)
            for rows in profiles
        ]

    def weights(self, profiles: Ints) -> Floats | None:
        """The weights of least sum under which these profiles win, one from each tableau."""
        places = (profiles - self._starts)[self._first].tolist()
        winners = (contest[place] for contest, place in zip(self._contests, places, strict=True))
        rows = chain((winner.differences for winner in winners), [self._a_priori])
        return separate(np.vstack(list(rows)), self._least)

    def languages(self) -> Iterator[tuple[Ints, Floats]]:
        """Each language's winning profiles, and weights that give it."""
        stack: list[tuple[list[_Winner], Floats | None]]
        stack, found = [([], separate(self._a_priori, self._least))], 0
        while stack:
            chosen, weights = stack.pop()
            if weights is None:
                continue
            if len(chosen) < len(self._contests):
                stack += [
                    ([*chosen, winner], self._extended(chosen, winner, weights))
                    for winner in reversed(self._contests[len(chosen)])
                ]
                continue
            report("languages found", found := found + 1)
            yield np.array([winner.place for winner in chosen])[self._same] + self._starts, weights

    def _extended(
        self, chosen: Sequence[_Winner], winner: _Winner, weights: Floats
    ) -> Floats | None:
        """Weights for one more winner as well as those chosen, which ``weights`` already give."""
        if (winner.differences @ weights >= 1 - 1e-7).all():
            return weights
        if any(map(frozenset(chosen).issuperset, winner.nogoods)):
            return None
        blocks = [*(earlier.differences for earlier in chosen), winner.differences, self._a_priori]
        solution, feasible = decide(np.vstack(blocks), self._least)
        if feasible:
            return solution
        blamed = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])[solution > 0]
        winner.nogoods.append(frozenset(chosen[i] for i in blamed.tolist() if i < len(chosen)))
        return None


def _possible_winners(violations: Floats) -> tuple[list[_Winner], list[list[int]]]:
    """The profiles of one tableau that can win, and the rows that have each."""
    first, same = distinct_rows(violations)
    profiles = violations[first]
    able = np.flatnonzero(can_win(profiles)).tolist()
    winners = [
        _Winner(place, np.delete(profiles, profile, axis=0) - profiles[profile])
        for place, profile in enumerate(able)
    ]
    return winners, [np.flatnonzero(same == profile).tolist() for profile in able]
