"""A hypothesis about a table's morphemes, and its description length (Rissanen 1978).

bits = the segments of the URs + the rules + the changes that the rules do not give
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from otsolve.lexicon.discover.morphemes.rules import Description, Rule, Rules, Sites
from otsolve.lexicon.discover.sounds import EDGE, Form, Sounds
from otsolve.lexicon.pairing import NOTHING, paired
from otsolve.model.arrays import Floats, Ints

PREFIX, STEM, SUFFIX = range(3)

Row = Mapping[int, Form]
"""The forms of one stem, by cell."""

Morphemes = tuple[Form, Form, Form]

SPELLING = 0.75
"""The share of a segment's bits that are left to pay once phonotactics have narrowed the choice."""

PHONEME_BITS = 3.0
"""The cost of each different segment in the URs, which is what keeps allophones out of them."""


@dataclass(frozen=True)
class Lexicon:
    """The URs of each cell's prefix, each row's stem and each cell's suffix.

    ``late`` says which of two like segments is taken to be the one that is lost or added.
    """

    prefixes: tuple[Form, ...]
    stems: tuple[Form, ...]
    suffixes: tuple[Form, ...]
    late: bool = True

    def urs(self, part: int) -> tuple[Form, ...]:
        """The prefixes, the stems or the suffixes."""
        return (self.prefixes, self.stems, self.suffixes)[part]

    def having(self, part: int, urs: Iterable[Form]) -> "Lexicon":
        """The same lexicon, with other prefixes, stems or suffixes."""
        parts = [self.prefixes, self.stems, self.suffixes]
        parts[part] = tuple(urs)
        return Lexicon(parts[PREFIX], parts[STEM], parts[SUFFIX], self.late)

    def word(self, stem: Form, cell: int) -> Morphemes:
        """The input of a stem in a cell."""
        return self.prefixes[cell], stem, self.suffixes[cell]

    def counts(self) -> Counter[int]:
        """How often each segment is in a UR."""
        return Counter(chain(*self.prefixes, *self.stems, *self.suffixes))


class Analysis(NamedTuple):
    """A lexicon with its rules, and the bits that they take together."""

    bits: float
    lexicon: Lexicon
    rules: Sequence[Rule]


class Change(NamedTuple):
    """A segment at some place in a UR and what it is heard as, or what is added at that place."""

    place: int
    old: Form
    new: Form


class Aligned(NamedTuple):
    """A word against its input: as sites between two edges, and as the changes alone."""

    sites: Ints
    changes: tuple[Change, ...]


class Judge:
    """Measures lexicons against the rows of a table."""

    def __init__(self, sounds: Sounds, rows: Sequence[Row]) -> None:
        self.sounds, self.rows, self.rules = sounds, rows, Rules(sounds)
        self.aligned = cache(self._aligned)

    def analyse(self, lexicon: Lexicon, known: Sequence[Rule] = ()) -> Analysis:
        """A lexicon with the rules for it, starting from those ``known`` that still hold."""
        sites = self._sites(lexicon, list(enumerate(lexicon.stems)))
        return self._analysis(lexicon, self.rules.learn(sites, known))

    def reconsidered(self, analysis: Analysis) -> Analysis:
        """The same lexicon, after a harder search for its rules."""
        sites = self._sites(analysis.lexicon, list(enumerate(analysis.lexicon.stems)))
        return self._analysis(analysis.lexicon, self.rules.revised(sites, analysis.rules))

    def exceptions(self, analysis: Analysis, stems: Sequence[tuple[int, Form]]) -> Floats:
        """The bits that each row's forms take under the rules, given a stem for it."""
        words = self.rules.exceptions(self._sites(analysis.lexicon, stems), analysis.rules)
        owners = np.arange(len(stems)).repeat([len(self.rows[row]) for row, _ in stems])
        return np.bincount(owners, words).astype(np.float64)

    def changes(self, lexicon: Lexicon, row: int, part: int) -> Iterator[tuple[int, list[Change]]]:
        """How one morpheme changes in each cell of a row. What is added at its ends counts."""
        for cell, form in self.rows[row].items():
            word = lexicon.word(lexicon.stems[row], cell)
            start, size = sum(map(len, word[:part])), len(word[part])
            yield (
                cell,
                [
                    Change(place - start, old, new)
                    for place, old, new in self.aligned(word, form, lexicon.late).changes
                    if 0 <= place - start <= size - len(old)
                ],
            )

    def _analysis(self, lexicon: Lexicon, found: Description) -> Analysis:
        bits = found.bits + _spelling_bits(lexicon.counts(), len(self.sounds))
        return Analysis(bits, lexicon, found.rules)

    def _sites(self, lexicon: Lexicon, stems: Sequence[tuple[int, Form]]) -> Sites:
        return self.rules.sites(
            [
                self.aligned(lexicon.word(stem, cell), form, lexicon.late).sites
                for row, stem in stems
                for cell, form in self.rows[row].items()
            ]
        )

    def _aligned(self, word: Morphemes, form: Form, late: bool) -> Aligned:
        """A site is its UR, what is heard, whether it is in an affix and whether at a boundary."""
        whole = sum(word, ())
        start, end = len(word[PREFIX]), len(whole) - len(word[SUFFIX])
        boundaries = {start, end} - {0, len(whole)}
        sites, changes = [EDGE, EDGE, 0, 0] * 2, []
        place, added = 0, list[int]()
        for old, new in [*paired(whole, form, self.sounds.costs, late), (EDGE, EDGE)]:
            if old == NOTHING:
                added.append(new)
                continue
            for segment in added or [NOTHING]:
                sites += NOTHING, segment, not start <= place <= end, place in boundaries
            if added:
                changes.append(Change(place, (), tuple(added)))
            touches = place in boundaries or place + 1 in boundaries
            sites += old, new, not start <= place < end, touches
            if old != new:
                changes.append(Change(place, (old,), (new,) if new else ()))
            place, added = place + 1, []
        return Aligned(np.array(sites, np.int64).reshape(-1, 4), tuple(changes))


def edited(form: Form, changes: Sequence[Change]) -> Form:
    """A form after some changes, at different places."""
    for place, old, new in sorted(changes, reverse=True):
        form = form[:place] + new + form[place + len(old) :]
    return form


def _spelling_bits(counts: Counter[int], symbols: int) -> float:
    """The length of an adaptive code for these segments, with Laplace's rule of succession."""
    nats = lgamma(counts.total() + symbols) - lgamma(symbols)
    nats -= sum(lgamma(count + 1) for count in counts.values())
    return SPELLING * nats / log(2) + PHONEME_BITS * len(counts)
