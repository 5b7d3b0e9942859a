"""Contenders (Riggle 2004) and harmonic bounding (Samek-Lodovici and Prince 1999).

A candidate is a contender when its ERCs against its rivals are consistent. Demotion decides that
for all the candidates of a tableau at once, in NumPy. Losing to any rivals is enough to be
bounded, so all are first tested against a few likely contenders, and only the rest against each
other.
"""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints, distinct_rows, narrowed
from otsolve.model.bits import unpack
from otsolve.model.erc import Erc
from otsolve.runtime.progress import report

_WORD = 64
"""Rivals in a machine word, and so in one preliminary test."""
_BATCH = 1 << 21
"""Comparisons made at a time, which keeps them in the cache."""


def contender_mask(violations: Floats) -> Bools:
    """Whether each candidate of one tableau wins under some ranking."""
    return contender_profiles(violations) >= 0


def contender_profiles(violations: Floats, given: Sequence[Erc] = ()) -> Ints:
    """A number for each candidate of one tableau that wins under some ranking allowed by ``given``.

    The numbers run from 0, and ties share one. The other candidates have -1.
    """
    marks = narrowed(violations)
    left = np.arange(len(marks))
    while len(left) > 2 * _WORD:
        rows, before = marks[left], len(left)
        left = left[_can_win(rows, _likely_contenders(rows), given)]
        if len(left) > 0.8 * before:
            break
    first, same = distinct_rows(marks[left])
    rows = marks[left[first]]
    wins = _can_win(rows, rows, given)
    profiles = np.full(len(marks), -1)
    profiles[left] = np.where(wins, np.cumsum(wins) - 1, -1)[same]
    return profiles


def _likely_contenders(rows: np.ndarray) -> np.ndarray:
    """The best of a sample under weights of widely different sizes."""
    random = np.random.default_rng(len(rows))
    some = rows[random.integers(len(rows), size=50_000)] if len(rows) > 50_000 else rows
    weights = np.exp(random.normal(0, 3, (_WORD, rows.shape[1]))).astype(np.float32)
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
