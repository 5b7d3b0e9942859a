"""The typology of Harmonic Grammar: every choice of winners that some weights give.

Languages grow one tableau at a time. The weights in hand answer for one winner of the next
tableau, a linear program decides each of the others, and every refusal is recorded as a nogood,
the few choices that caused it, so that it is not worked out twice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from otsolve.harmonic.contenders import can_win, unbounded_tableaux
from otsolve.harmonic.linear import a_priori_differences, decide, separate
from otsolve.model.arrays import Floats, distinct_rows
from otsolve.model.project import Project
from otsolve.model.results.typology import Language, Typology
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.progress import report
from otsolve.runtime.stream import Stream
from otsolve.typologies.evaluation import joined
from otsolve.typologies.factorial import typology


def hg_typology(tableaux: Tableaux | Project, *, limit: int | None = None) -> Stream[Language]:
    """Stream the languages that weights give, each with its count of rankings, which may be 0.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 3], "b": [1, 1], "c": [3, 0]}})
    >>> [(language.winners, language.count) for language in hg_typology(tableaux)]
    [(('a',), 1), (('b',), 0), (('c',), 1)]
    """
    tableaux = unbounded_tableaux(tableaux)
    return Stream.of(_languages(tableaux), limit, Typology.over(tableaux))


@dataclass(eq=False)
class _Winner:
    """Tied candidates that can win, and their differences from the rest of their tableau.

    ``nogoods`` holds sets of winners of earlier tableaux beside which they cannot.
    """

    candidates: list[int]
    differences: Floats
    nogoods: list[frozenset["_Winner"]] = field(default_factory=list)


def _languages(tableaux: Tableaux) -> Iterator[Language]:
    counts = {language.candidates: language.count for language in typology(tableaux)}
    a_priori, least = a_priori_differences(tableaux.constraints), tableaux.constraints.least_weights
    contests = [_possible_winners(tableaux, span) for span in tableaux.spans]
    stack: list[tuple[list[_Winner], Floats | None]] = [([], separate(a_priori, least))]
    found = 0
    while stack:
        chosen, weights = stack.pop()
        if weights is None:
            continue
        if len(chosen) < len(contests):
            stack += [
                ([*chosen, winner], _extended(chosen, winner, weights, a_priori, least))
                for winner in reversed(contests[len(chosen)])
            ]
            continue
        report("languages found", found := found + 1)
        candidates = tuple(candidate for winner in chosen for candidate in winner.candidates)
        yield Language(
            tuple(joined(map(tableaux.label, winner.candidates)) for winner in chosen),
            tuple(sorted(candidates)),
            counts.get(tuple(sorted(candidates)), 0),
            weights=dict(zip(tableaux.constraints, weights.tolist(), strict=True)),
        )


def _extended(
    chosen: list[_Winner],
    winner: _Winner,
    weights: Floats,
    a_priori: Floats,
    least: Sequence[float],
) -> Floats | None:
    """Weights for one more winner as well as those chosen, which ``weights`` already give."""
    if (winner.differences @ weights >= 1 - 1e-7).all():
        return weights
    if any(map(frozenset(chosen).issuperset, winner.nogoods)):
        return None
    blocks = [*(earlier.differences for earlier in chosen), winner.differences, a_priori]
    solution, feasible = decide(np.vstack(blocks), least)
    if feasible:
        return solution
    blamed = np.repeat(np.arange(len(blocks)), [len(block) for block in blocks])[solution > 0]
    winner.nogoods.append(frozenset(chosen[i] for i in blamed.tolist() if i < len(chosen)))
    return None


def _possible_winners(tableaux: Tableaux, span: range) -> list[_Winner]:
    violations = tableaux.dense[span.start : span.stop]
    first, same = distinct_rows(violations)
    profiles = violations[first]
    return [
        _Winner(
            (span.start + np.flatnonzero(same == profile)).tolist(),
            np.delete(profiles, profile, axis=0) - profiles[profile],
        )
        for profile in np.flatnonzero(can_win(profiles)).tolist()
    ]
