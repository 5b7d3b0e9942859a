"""Contenders (Riggle 2004) and harmonic bounding (Samek-Lodovici and Prince 1999).

A candidate is a contender when its ERCs against its rivals are consistent. Demotion decides that
for all the candidates of a tableau at once, in NumPy. Losing to any rivals is enough to be
bounded, so a few strong ones thin the field before the survivors meet each other.
"""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.model.bits import unpack
from otsolve.model.erc import Erc
from otsolve.model.results.typology import Bound, Contenders, Contest
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.demotion import minimal_conflict
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import require
from otsolve.runtime.progress import report
from otsolve.typologies.evaluator import narrowed

_WORD = 64
"""Rivals in a machine word, and so in one round of thinning."""
_BATCH = 1 << 21
"""Comparisons made at a time, which keeps them in the cache."""


def contenders(tableaux: Tableaux, *, explain: int = 1000) -> Contenders:
    """The candidates that can win, and the bounders of the first ``explain`` others of each input.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 2], "b": [1, 1], "c": [2, 0]}})
    >>> contenders(tableaux).tableaux[0].bounded
    (Bound(candidate=1, bounders=(0, 2), a_priori=False),)
    """
    require(explain >= 0, "explain", "zero or more")
    a_priori = a_priori_ercs(tableaux.constraints)
    return Contenders(tuple(_contest(tableaux, t, a_priori, explain) for t in range(len(tableaux))))


def contender_mask(violations: Floats) -> Bools:
    """Whether each candidate of one tableau wins under some ranking."""
    return contender_profiles(violations) >= 0


def contender_profiles(violations: Floats, given: Sequence[Erc] = ()) -> Ints:
    """A number for each candidate of one tableau that wins under some ranking allowed by ``given``.

    The numbers run from 0, and ties share one. The other candidates have -1.
    """
    marks = narrowed(violations)
    standing = np.arange(len(marks))
    while len(standing) > 2 * _WORD:
        field, before = marks[standing], len(standing)
        standing = standing[_can_win(field, _strong(field), given)]
        if len(standing) > 0.8 * before:
            break
    first, same = distinct_rows(marks[standing])
    field = marks[standing[first]]
    wins = _can_win(field, field, given)
    profiles = np.full(len(marks), -1)
    profiles[standing] = np.where(wins, np.cumsum(wins) - 1, -1)[same]
    return profiles


def distinct_rows(matrix: np.ndarray) -> tuple[Ints, Ints]:
    """The first of each set of equal rows, in order, and which of those each row equals."""
    rows = np.ascontiguousarray(matrix + 0)  # adding 0 turns -0.0 into 0.0
    whole = rows.view(f"V{rows.itemsize * rows.shape[1]}").ravel()
    _, first, same = np.unique(whole, return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[same]


def _strong(field: np.ndarray) -> np.ndarray:
    """Likely contenders: the best of a sample under weights of widely different sizes."""
    random = np.random.default_rng(len(field))
    some = field[random.integers(len(field), size=50_000)] if len(field) > 50_000 else field
    weights = np.exp(random.normal(0, 3, (_WORD, field.shape[1]))).astype(np.float32)
    best: np.ndarray = some[np.argmin(weights @ some.T.astype(np.float32), axis=1)]
    return best


def _can_win(candidates: np.ndarray, rivals: np.ndarray, given: Sequence[Erc]) -> Bools:
    """Whether each candidate beats or ties all the rivals under a ranking allowed by ``given``."""
    size = rivals.shape[1]
    columns = np.resize(rivals, (_whole_words(len(rivals)), size)).T.copy()[:, None]
    step = max(1, _BATCH // (columns.size + size * len(given)))
    wins = np.empty(len(candidates), np.bool_)
    for start in range(0, len(candidates), step):
        mine = candidates[start : start + step].T[:, :, None]
        w = _packed(mine < columns, [erc.w for erc in given])
        l = _packed(mine > columns, [erc.l for erc in given])
        met = unmet = np.bitwise_or.reduce(l)
        while met.any():
            placeable = ~(l & unmet).any(axis=2, keepdims=True)
            met = unmet & np.bitwise_or.reduce(w * placeable)
            unmet ^= met
        wins[start : start + step] = ~unmet.any(axis=1)
        if start:
            report("candidates tested", min(start + step, len(candidates)), len(candidates))
    return wins


def _packed(marks: Bools, further: list[int]) -> np.ndarray:
    """Constraints by candidates by words, with a bit for each rival and each further ERC."""
    if further:
        rows = np.resize(unpack(further, len(marks)), (_whole_words(len(further)), len(marks)))
        marks = np.concatenate([marks, rows.T[:, None].repeat(marks.shape[1], axis=1)], axis=2)
    return np.packbits(marks).view(np.uint64).reshape(*marks.shape[:2], -1)


def _whole_words(bits: int) -> int:
    return -(-bits // _WORD) * _WORD


def _contest(tableaux: Tableaux, tableau: int, a_priori: Sequence[Erc], explain: int) -> Contest:
    span = tableaux.spans[tableau]
    violations = tableaux.dense[span.start : span.stop]
    profiles = contender_profiles(violations)
    numbers, firsts = np.unique(profiles, return_index=True)
    rivals = firsts[numbers >= 0]
    if a_priori:
        profiles = contender_profiles(violations, a_priori)
    winners = np.flatnonzero(profiles >= 0)
    bounded, totals = [], violations.sum(axis=1)
    for loser in np.flatnonzero(profiles < 0)[:explain].tolist():
        bounders = _bounders(violations, totals, loser, rivals)
        needs_a_priori = not bounders
        bounders = bounders or _conflict(violations, loser, rivals, a_priori)
        bounded.append(Bound(span[loser], tuple(span[b] for b in bounders), needs_a_priori))
    named = (span.start + winners).tolist()
    mentioned = {*named, *(c for bound in bounded for c in (bound.candidate, *bound.bounders))}
    return Contest(
        tableaux.inputs[tableau],
        len(span),
        tuple(named),
        len(np.unique(profiles[winners])),
        tuple(bounded),
        {candidate: tableaux.label(candidate) for candidate in sorted(mentioned)},
    )


def _bounders(violations: Floats, totals: Floats, loser: int, rivals: Ints) -> list[int]:
    """One rival that is nowhere worse than the loser, or else a minimal set that beats it."""

    def simple(among: Ints) -> list[int]:
        no_worse = among[(violations[among] <= violations[loser]).all(axis=1)]
        return list(no_worse[:1].tolist())

    # A simple bounder has fewer violations in all. It is usually a contender, but need not be.
    found = simple(rivals[totals[rivals] < totals[loser]])
    found = found or simple(np.flatnonzero(totals < totals[loser]))
    return found or _conflict(violations, loser, rivals, ())


def _conflict(violations: Floats, loser: int, rivals: Ints, a_priori: Sequence[Erc]) -> list[int]:
    table = ErcTable.comparing(violations[loser], violations[rivals]).plus(a_priori)
    rows = minimal_conflict(table, (1 << table.height) - 1)
    return [int(rivals[row]) for row in rows if row < len(rivals)]
