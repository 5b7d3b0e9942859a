"""The other analyses that a phonologist would try next.

The chief move is to turn an alternation round: what was taken to be derived becomes underlying, in
all the morphemes that alternate alike. The others move the cut between stems and affixes.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from operator import add

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import (
    PREFIX,
    STEM,
    SUFFIX,
    Change,
    Judge,
    Lexicon,
    Row,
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
        if len(chosen) > 1 or part != STEM or kind[0] == "pair":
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
    """Segments pass from the stems to the affixes on one side, or back."""
    way, sounds = 1 if part == SUFFIX else -1, judge.sounds
    stems = [stem[::way] for stem in lexicon.stems]  # so that the affixes follow
    affixes = [affix[::way] for affix in _urs(lexicon, part)]

    def joined(stems: Sequence[Form], affixes: Sequence[Form]) -> Lexicon:
        cut = _with(lexicon, part, [affix[::way] for affix in affixes])
        return replace(cut, stems=tuple(stem[::way] for stem in stems))

    def recut(affixes: Sequence[Form]) -> Lexicon:
        return with_stems(joined(stems, affixes), judge.rows, sounds.costs)

    def ending(row: int, size: int) -> Iterator[tuple[int, Form]]:
        """How the end of a stem is heard in each cell, with whatever is added after it."""
        stem = lexicon.stems[row]
        start = len(stem) - size if part == SUFFIX else 0
        for cell, changes in judge.changes(lexicon, row, STEM):
            own = [c._replace(place=c.place - start) for c in changes]
            own = [c for c in own if 0 <= c.place <= size - len(c.old)]
            yield cell, edited(stem[start : start + size], own)[::way]

    def given(name: Hashable, rows: Sequence[int], size: int) -> Iterator[Move]:
        """The end of some stems goes to their affixes: as it is, or as it is mostly heard."""
        shorter = [stem[:-size] if row in rows else stem for row, stem in enumerate(stems)]
        [(end, _)] = Counter(stems[row][-size:] for row in rows).most_common(1)
        heard = [Counter[Form]() for _ in affixes]
        for row in rows:
            for cell, form in ending(row, size):
                heard[cell][form] += 1
        whole = [end * bool(forms) for forms in heard]
        usual = [max(forms, key=forms.__getitem__, default=()) for forms in heard]
        for how, starts in ("whole", whole), ("heard", usual):
            yield (part, name, how), joined(shorter, list(map(add, starts, affixes)))

    for block, rows in enumerate(_blocks(judge.rows)):
        for size in 1, 2, 3:
            ends = Counter(stems[row][-size:] for row in rows if len(stems[row]) > size)
            for end, times in ends.most_common():
                having = [row for row in rows if stems[row][-size:] == end != stems[row]]
                unstable = (row for row in having if any(not f for _, f in ending(row, size)))
                if 2 * times > len(rows) or len(having := list(unstable)) > 1:
                    yield from given((block, end), having, size)
        for vowel in True, False:
            having = [row for row in rows if sounds.is_vowel[stems[row][-1]] == vowel]
            if 2 * len(having) > len(rows):
                yield from given((block, vowel), having, 1)
        cells = {cell for row in rows for cell in judge.rows[row]}
        for first in dict.fromkeys(affixes[cell][:1] for cell in sorted(cells) if affixes[cell]):
            rest = [a[1:] if a[:1] == first and c in cells else a for c, a in enumerate(affixes)]
            longer = [stem + first * (row in rows) for row, stem in enumerate(stems)]
            yield (part, block, "to stems", first), joined(longer, rest)
            yield (part, block, "from some", first), recut(rest)
        yield (part, block, "from all"), recut([a[c in cells :] for c, a in enumerate(affixes)])


def _blocks(rows: Sequence[Row]) -> list[list[int]]:
    """The groups of rows that share no cell with the others, as nouns and verbs do not."""
    groups: list[set[int]] = []
    for row in rows:
        merged = set(row).union(*(cells for cells in groups if not cells.isdisjoint(row)))
        groups = [*(cells for cells in groups if cells.isdisjoint(row)), merged]
    return [[n for n, row in enumerate(rows) if not cells.isdisjoint(row)] for cells in groups]
