"""The other analyses that a phonologist would try next.

The chief move is to turn an alternation round: what was taken to be derived becomes underlying, in
all the morphemes that alternate alike. The others move the cut between stems and affixes.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import (
    PREFIX,
    STEM,
    SUFFIX,
    Change,
    Judge,
    Lexicon,
    edited,
)
from otsolve.lexicon.discover.morphemes.segmentation import with_stems
from otsolve.lexicon.discover.sounds import Form, Sounds

Move = tuple[Hashable, Lexicon]
"""What a move is called, whatever lexicon it starts from, and where it leads."""

_FIELDS = {PREFIX: "prefixes", STEM: "stems", SUFFIX: "suffixes"}
_ALLOMORPHS = 4


def moves(judge: Judge, lexicon: Lexicon) -> Iterator[Move]:
    """The neighbours of a lexicon, the more sweeping first."""
    for part in SUFFIX, PREFIX:
        yield from _cuts(judge, lexicon, part)
    yield from _reversals(judge, lexicon, STEM)
    for part in SUFFIX, PREFIX:
        yield from _allomorphs(judge, lexicon, part)
        yield from _reversals(judge, lexicon, part)
    yield "late", replace(lexicon, late=not lexicon.late)


def between(sounds: Sounds, change: Change) -> list[int]:
    """The segments that have each feature from one of two alternants, other than by their marks."""
    if len(change.old) != 1 or len(change.new) != 1:
        return []
    [old], [new], steps = change.old, change.new, sounds.differences
    on_the_way = sounds.is_segment & (steps[old] + steps[new] <= steps[old, new] + 2)
    on_the_way &= np.maximum(steps[old], steps[new]) < steps[old, new]
    on_the_way &= ~np.isin(sounds.bases, sounds.bases[[old, new]])
    return np.flatnonzero(on_the_way).tolist()


def _urs(lexicon: Lexicon, part: int) -> tuple[Form, ...]:
    return (lexicon.prefixes, lexicon.stems, lexicon.suffixes)[part]


def _with(lexicon: Lexicon, part: int, urs: Sequence[Form]) -> Lexicon:
    parts = [tuple(urs) if each == part else _urs(lexicon, each) for each in _FIELDS]
    return Lexicon(parts[PREFIX], parts[STEM], parts[SUFFIX], lexicon.late)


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


def _reversals(judge: Judge, lexicon: Lexicon, part: int) -> Iterator[Move]:
    """For each set of like changes, the lexicon in which their results are underlying."""
    sounds, urs = judge.sounds, _urs(lexicon, part)
    sets: dict[Hashable, Counter[tuple[int, Change]]] = defaultdict(Counter)
    for row in range(len(judge.rows)):
        for cell, changes in judge.changes(lexicon, row, part):
            owner = row if part == STEM else cell
            for change in changes:
                kinds = list(_kinds(sounds, change))
                if part == STEM:
                    kinds += [("cell", cell), ("cell", cell, kinds[0])]
                for kind in kinds:
                    sets[kind][owner, change] += 1
                for segment in between(sounds, change) if part == STEM else ():
                    halfway = change._replace(new=(segment,))
                    for kind in [*_kinds(sounds, halfway), "all"]:
                        sets["between", kind][owner, halfway] += 1
    for kind, found in sorted(sets.items(), key=lambda entry: -len(entry[1])):
        chosen: dict[int, dict[tuple[int, Form], Change]] = defaultdict(dict)
        for (owner, change), _ in found.most_common():
            chosen[owner].setdefault(change[:2], change)
        if len(chosen) > 1 or part != STEM:
            turned = [edited(ur, list(chosen[n].values())) for n, ur in enumerate(urs)]
            yield (part, kind), _with(lexicon, part, turned)


def _heard(judge: Judge, lexicon: Lexicon, part: int) -> list[Counter[Form]]:
    """The allomorphs of each affix."""
    urs = _urs(lexicon, part)
    heard = [Counter[Form]() for _ in urs]
    for row in range(len(judge.rows)):
        for cell, changes in judge.changes(lexicon, row, part):
            heard[cell][edited(urs[cell], changes)] += 1
    return heard


def _allomorphs(judge: Judge, lexicon: Lexicon, part: int) -> Iterator[Move]:
    """Each affix with one of its commoner allomorphs for a UR."""
    urs = _urs(lexicon, part)
    for cell, heard in enumerate(_heard(judge, lexicon, part)):
        for form, _ in heard.most_common(_ALLOMORPHS):
            yield (part, cell, form), _with(lexicon, part, [*urs[:cell], form, *urs[cell + 1 :]])


def _cuts(judge: Judge, lexicon: Lexicon, part: int) -> Iterator[Move]:
    """A segment passes from the stems to the affixes on one side, or back."""
    way, sounds = 1 if part == SUFFIX else -1, judge.sounds
    stems = [stem[::way] for stem in lexicon.stems]  # so that the affixes follow
    affixes = [affix[::way] for affix in _urs(lexicon, part)]

    def joined(stems: Sequence[Form], affixes: Sequence[Form]) -> Lexicon:
        cut = _with(lexicon, part, [affix[::way] for affix in affixes])
        return replace(cut, stems=tuple(stem[::way] for stem in stems))

    def recut(affixes: Sequence[Form]) -> Lexicon:
        return with_stems(joined(stems, affixes), judge.rows, sounds.costs)

    lost = Counter[int]()
    for row, stem in enumerate(lexicon.stems):
        for cell, changes in judge.changes(lexicon, row, STEM):
            end = len(stem) - 1 if part == SUFFIX else 0
            lost[cell] += 1 if (end, stem[end : end + 1], ()) in changes else -1
    for last, _ in Counter(stem[-1] for stem in stems).most_common(2):
        like = sounds.is_vowel == sounds.is_vowel[last]
        shorter = [[s[:-1] if s[-1] == last else s for s in stems]]
        if 2 * sum(like[s[-1]] for s in stems) > len(stems):
            shorter.append([s[:-1] if like[s[-1]] else s for s in stems])
        everywhere = [(last, *affix) for affix in affixes]
        where_heard = [a if lost[cell] > 0 else (last, *a) for cell, a in enumerate(affixes)]
        for n, cut in enumerate(shorter):
            yield (part, "to all", last, n), joined(cut, everywhere)
            yield (part, "to some", last, n), joined(cut, where_heard)
    for first in dict.fromkeys(affix[0] for affix in affixes if affix):
        rest = [affix[1:] if affix[:1] == (first,) else affix for affix in affixes]
        yield (part, "to stems", first), joined([(*stem, first) for stem in stems], rest)
        yield (part, "from some", first), recut(rest)
    yield (part, "from all"), recut([affix[1:] for affix in affixes])
