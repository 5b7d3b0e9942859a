"""Moving the cut between the stems and the affixes on one side of them."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from operator import add

from otsolve.lexicon.discover.morphemes.lexicon import STEM, SUFFIX, Judge, Lexicon, Row, edited
from otsolve.lexicon.discover.morphemes.segmentation import with_stems
from otsolve.lexicon.discover.sounds import Form

Move = tuple[Hashable, Lexicon]
"""What a move is called, whatever lexicon it starts from, and where it leads."""

_LONGEST = 3
"""The most segments that pass from stems to affixes at once."""


class Cuts:
    """The other cuts of a lexicon. For prefixes every form is reversed, so that they follow too."""

    def __init__(self, judge: Judge, lexicon: Lexicon, part: int) -> None:
        self._judge, self._lexicon, self._part = judge, lexicon, part
        self._way = 1 if part == SUFFIX else -1
        self._stems, self._affixes = self._turned(lexicon.stems), self._turned(lexicon.urs(part))

    def moves(self) -> Iterator[Move]:
        """Segments pass from the stems to the affixes, or back."""
        for block, rows in enumerate(_blocks(self._judge.rows)):
            for name, lexicon in *self._to_affixes(rows), *self._to_stems(rows):
                yield (self._part, "cut", block, name), lexicon

    def _to_affixes(self, rows: Sequence[int]) -> Iterator[Move]:
        """An ending moves if most stems have it, or else from the stems that sometimes lose it."""
        stems, is_vowel = self._stems, self._judge.sounds.is_vowel
        for size in range(1, _LONGEST + 1):
            ends = Counter(stems[row][-size:] for row in rows if len(stems[row]) > size)
            for end, times in ends.most_common():
                having = [row for row in rows if stems[row][-size:] == end != stems[row]]
                if 2 * times <= len(rows):
                    having = [row for row in having if () in self._ending(row, size).values()]
                if len(having) > 1:
                    yield from self._given(end, having, size)
        for vowel in True, False:
            having = [row for row in rows if is_vowel[stems[row][-1]] == vowel]
            if 2 * len(having) > len(rows):
                yield from self._given(vowel, having, 1)

    def _given(self, name: Hashable, rows: Sequence[int], size: int) -> Iterator[Move]:
        """The end of some stems goes to their affixes: as it is, or as it is mostly heard."""
        shorter, heard = self._stems.copy(), [Counter[Form]() for _ in self._affixes]
        for row in rows:
            shorter[row] = shorter[row][:-size]
            for cell, form in self._ending(row, size).items():
                heard[cell][form] += 1
        [(end, _)] = Counter(self._stems[row][-size:] for row in rows).most_common(1)
        whole = [end * bool(forms) for forms in heard]
        usual = [max(forms, key=forms.__getitem__, default=()) for forms in heard]
        for how, starts in ("whole", whole), ("heard", usual):
            yield (name, how), self._joined(shorter, list(map(add, starts, self._affixes)))

    def _to_stems(self, rows: Sequence[int]) -> Iterator[Move]:
        """Affixes lose a first segment. Every stem gains it, or the stems are found again."""
        cells = {cell for row in rows for cell in self._judge.rows[row]}
        firsts = [affix[: cell in cells] for cell, affix in enumerate(self._affixes)]
        pairs = list(zip(firsts, self._affixes, strict=True))
        for lost in filter(None, dict.fromkeys(firsts)):
            rest = [affix[first == lost :] for first, affix in pairs]
            longer = [stem + lost * (row in rows) for row, stem in enumerate(self._stems)]
            yield (lost, "to every stem"), self._joined(longer, rest)
            yield (lost, "anew"), self._anew(rest)
        yield "anew", self._anew([affix[len(first) :] for first, affix in pairs])

    def _ending(self, row: int, size: int) -> dict[int, Form]:
        """How the end of a stem is heard in each cell, with whatever is added beside it."""
        stem, heard = self._lexicon.stems[row], {}
        start = len(stem) - size if self._part == SUFFIX else 0
        for cell, changes in self._judge.changes(self._lexicon, row, STEM):
            moved = (change._replace(place=change.place - start) for change in changes)
            own = [change for change in moved if 0 <= change.place <= size - len(change.old)]
            heard[cell] = edited(stem[start : start + size], own)[:: self._way]
        return heard

    def _turned(self, forms: Sequence[Form]) -> list[Form]:
        return [form[:: self._way] for form in forms]

    def _joined(self, stems: Sequence[Form], affixes: Sequence[Form]) -> Lexicon:
        lexicon = self._lexicon.having(self._part, self._turned(affixes))
        return lexicon.having(STEM, self._turned(stems))

    def _anew(self, affixes: Sequence[Form]) -> Lexicon:
        judge = self._judge
        return with_stems(self._joined(self._stems, affixes), judge.rows, judge.sounds.costs)


def _blocks(rows: Sequence[Row]) -> list[list[int]]:
    """The groups of rows that share no cell with the others, as nouns and verbs do not."""
    groups: list[set[int]] = []
    for row in rows:
        merged = set(row).union(*(cells for cells in groups if not cells.isdisjoint(row)))
        groups = [*(cells for cells in groups if cells.isdisjoint(row)), merged]
    return [[n for n, row in enumerate(rows) if not cells.isdisjoint(row)] for cells in groups]
