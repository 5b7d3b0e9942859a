"""The other analyses that a phonologist would try next.

The chief move is to turn an alternation round: what was taken to be derived becomes underlying, in
all the morphemes that alternate alike. The others move the cut between stems and affixes.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

import numpy as np

from otsolve.lexicon.discover.morphemes.cuts import Cuts, Move
from otsolve.lexicon.discover.morphemes.lexicon import (
    PREFIX,
    STEM,
    SUFFIX,
    Change,
    Judge,
    Lexicon,
    edited,
)
from otsolve.lexicon.discover.sounds import Form, Sounds

_ALLOMORPHS = 4


def moves(judge: Judge, lexicon: Lexicon) -> Iterator[Move]:
    """The neighbours of a lexicon, the more sweeping first."""
    for part in SUFFIX, PREFIX:
        yield from Cuts(judge, lexicon, part).moves()
    yield from _reversals(judge, lexicon, STEM)
    for part in SUFFIX, PREFIX:
        yield from _allomorphs(judge, lexicon, part)
        yield from _reversals(judge, lexicon, part)
    yield "late", replace(lexicon, late=not lexicon.late)


def between(sounds: Sounds, change: Change) -> list[Change]:
    """The changes that go part of the way, to a third letter: /d/ is between [ð] and [t]."""
    if len(change.old) != 1 or len(change.new) != 1:
        return []
    [old], [new], steps = change.old, change.new, sounds.differences
    on_the_way = sounds.is_segment & (steps[old] + steps[new] <= steps[old, new] + 2)
    on_the_way &= np.maximum(steps[old], steps[new]) < steps[old, new]
    on_the_way &= ~np.isin(sounds.bases, sounds.bases[[old, new]])
    return [change._replace(new=(segment,)) for segment in np.flatnonzero(on_the_way).tolist()]


def _kinds(sounds: Sounds, change: Change) -> Iterator[Hashable]:
    """The sets of like changes to which one belongs."""
    _, old, new = change
    shape = tuple(tuple(bool(sounds.is_vowel[s]) for s in side) for side in (old, new))
    yield "shape", shape
    yield "pair", old, new
    yield "from", old, shape
    yield "to", new, shape
    if old and new:
        for feature, values in sounds.values.items():
            if values[old[0]] != values[new[0]]:
                yield feature, str(values[new[0]]), shape


def _like_changes(
    judge: Judge, lexicon: Lexicon, part: int
) -> Iterator[tuple[Hashable, int, Change]]:
    """Each change, or part of one, with each set that it is in and the morpheme that has it."""
    sounds = judge.sounds
    for row in range(len(judge.rows)):
        for cell, changes in judge.changes(lexicon, row, part):
            for change in changes:
                kinds = list(_kinds(sounds, change))
                if part != STEM:
                    yield from ((kind, cell, change) for kind in kinds)
                    continue
                yield from ((kind, row, change) for kind in (*kinds, cell, (cell, kinds[0])))
                for halfway in between(sounds, change):
                    for kind in *_kinds(sounds, halfway), "all":
                        yield ("between", kind), row, halfway


def _reversals(judge: Judge, lexicon: Lexicon, part: int) -> Iterator[Move]:
    """For each set of like changes, the lexicon in which their results are underlying."""
    sets: dict[Hashable, Counter[tuple[int, Change]]] = defaultdict(Counter)
    for kind, owner, change in _like_changes(judge, lexicon, part):
        sets[kind][owner, change] += 1
    for kind, found in sorted(sets.items(), key=lambda entry: -len(entry[1])):
        chosen: dict[int, dict[tuple[int, Form], Change]] = defaultdict(dict)
        for (owner, change), _ in found.most_common():
            chosen[owner].setdefault(change[:2], change)
        is_one_pair = len({change[1:] for _, change in found}) == 1
        if len(chosen) > 1 or is_one_pair:
            urs = enumerate(lexicon.urs(part))
            turned = [edited(ur, list(chosen[number].values())) for number, ur in urs]
            yield (part, kind), lexicon.having(part, turned)


def _heard(judge: Judge, lexicon: Lexicon, part: int) -> list[Counter[Form]]:
    """The allomorphs of each affix."""
    urs = lexicon.urs(part)
    heard = [Counter[Form]() for _ in urs]
    for row in range(len(judge.rows)):
        for cell, changes in judge.changes(lexicon, row, part):
            heard[cell][edited(urs[cell], changes)] += 1
    return heard


def _allomorphs(judge: Judge, lexicon: Lexicon, part: int) -> Iterator[Move]:
    """Each affix with one of its commoner allomorphs for a UR."""
    urs = lexicon.urs(part)
    for cell, heard in enumerate(_heard(judge, lexicon, part)):
        for form, _ in heard.most_common(_ALLOMORPHS):
            yield (part, cell, form), lexicon.having(part, [*urs[:cell], form, *urs[cell + 1 :]])
