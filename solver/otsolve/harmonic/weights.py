"""Harmonic Grammar weights under which the observed forms win, or a proof that there are none."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from otsolve.harmonic.linear import a_priori_differences, decide, separate
from otsolve.model.arrays import Floats, Ints
from otsolve.model.bits import pack
from otsolve.model.erc import Erc
from otsolve.model.project import Project
from otsolve.model.results.ranking import Pair, Weighting
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import examine
from otsolve.ranking.ercs.evidence import a_priori_pair, pair_of, parse_of
from otsolve.ranking.ercs.pairs import winner_loser_pairs
from otsolve.runtime.limits import enforce

_STATES_A_PROGRAM = 100
"""What one linear program counts for against the limit on states."""


def hg_weights(tableaux: Tableaux | Project) -> Weighting:
    """The weights of least sum that put every winner at least 1 ahead of each loser.

    An a priori ranking asks for a weight greater by 1, and no weight is below its constraint's
    least weight. With hidden structure the parses are searched exhaustively, and the sum is least
    for those chosen.

    >>> from otsolve import Tableaux
    >>> gang = Tableaux.from_dict("AB", {
    ...     "x": {"a": [0, 1], "b": [1, 0]},
    ...     "y": {"c": [1, 0], "d": [0, 2]}}, winners={"x": "a", "y": "c"})
    >>> hg_weights(gang).weights
    {'A': 3.0, 'B': 2.0}
    """
    if isinstance(tableaux, Project):
        from otsolve.harmonic.declared import weighing

        return weighing(hg_weights).ask(tableaux)
    found = examine(tableaux)
    verdict = Weighting(**found.verdict)
    forms = list(map(tableaux.forms.parses, np.flatnonzero(tableaux.forms.frequencies).tolist()))
    plain = [int(parses[0]) for parses in forms if len(parses) == 1]
    hidden = [parses for parses in forms if len(parses) > 1]
    # Whatever a ranking can do, weights can, so its parses are the first to try.
    attempts = (
        [plain] if found.order is None else [plain + [p.candidate for p in found.parsed()[1]]]
    )
    solved, refuted = 0, []
    while attempts:
        enforce("states", (solved := solved + _STATES_A_PROGRAM), "the search for parses")
        winners = attempts.pop()
        weights = separate(_differences(tableaux, winners)[0], tableaux.constraints.least_weights)
        if weights is None:
            refuted.append(winners)
            continue
        penalties = tableaux.dense @ weights
        best = [parses[np.argsort(penalties[parses], kind="stable")].tolist() for parses in hidden]
        unmet = next((p for p in best if not _wins(tableaux, p[0], penalties)), None)
        if unmet is None:
            return replace(
                verdict,
                consistent=True,
                conflict=(),
                weights=dict(zip(tableaux.constraints, weights.tolist(), strict=True)),
                parses=tuple(parse_of(tableaux, parses[0]) for parses in best),
            )
        attempts += [[*winners, parse] for parse in reversed(unmet)]
    proofs = dict(_proof(tableaux, winners) for winners in refuted)
    return replace(
        verdict,
        conflict=tuple(chain(*proofs)),
        multipliers=tuple(chain(*proofs.values())),
        cases=tuple(case for case, pairs in enumerate(proofs, 1) for _ in pairs),
    )


def _differences(tableaux: Tableaux, winners: Sequence[int]) -> tuple[Floats, Ints, Ints]:
    """The rows of the linear program, a priori rankings last, and the pairs behind the others."""
    size = len(tableaux.constraints)
    won, lost = winner_loser_pairs(tableaux.starts, np.array(winners, np.int64), size)
    rows = tableaux.dense[lost] - tableaux.dense[won]
    untied = rows.any(axis=1)
    a_priori = a_priori_differences(tableaux.constraints)
    return np.vstack([rows[untied], a_priori]), won[untied], lost[untied]


def _wins(tableaux: Tableaux, parse: int, penalties: Floats) -> bool:
    span = tableaux.spans[tableaux.tableau_of[parse]]
    close = span.start + np.flatnonzero(penalties[span] < penalties[parse] + 1 - 1e-6)
    return bool((tableaux.dense[close] == tableaux.dense[parse]).all())


def _proof(tableaux: Tableaux, winners: list[int]) -> tuple[tuple[Pair, ...], tuple[float, ...]]:
    """A minimal set of pairs that no weights satisfy, with Farkas's multipliers."""
    rows, won, lost = _differences(tableaux, winners)
    needed = np.flatnonzero(decide(rows)[0])
    for row in needed.tolist():
        if separate(rows[fewer := needed[needed != row]]) is None:
            needed = fewer
    multipliers = decide(rows[needed])[0]
    marks = zip(needed.tolist(), pack(rows[needed] > 0), pack(rows[needed] < 0), strict=True)
    pairs = []
    for row, w, l in marks:
        erc = Erc(w, l, rows.shape[1])
        if row < len(won):
            pairs.append(pair_of(tableaux, erc, int(won[row]), int(lost[row])))
        else:
            pairs.append(a_priori_pair(erc, tableaux.constraints.a_priori[row - len(won)]))
    return tuple(pairs), tuple((multipliers / multipliers.min()).round(9).tolist())
