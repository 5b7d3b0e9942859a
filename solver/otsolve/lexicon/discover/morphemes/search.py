"""Hill climbing on the description length, from a first guess at the morphemes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from math import log2

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import STEM, Analysis, Change, Judge, Lexicon, edited
from otsolve.lexicon.discover.morphemes.moves import between, moves
from otsolve.lexicon.discover.morphemes.segmentation import first_guess, stripped, with_stems
from otsolve.lexicon.discover.sounds import Form

_NEARLY = 30.0
"""A move that loses by fewer bits than this is judged again, once each stem has adapted to it."""

_ROUNDING = 1e-6


def find_lexicon(judge: Judge, sample: Sequence[int], cells: int) -> Lexicon:
    """The best lexicon for a sample of the rows, with stems that suit its rules for the others."""
    found = Search(Judge(judge.sounds, [judge.rows[row] for row in sample])).best(cells)
    if len(sample) == len(judge.rows):
        return _without_mobile_stress(judge, found.lexicon)
    known = dict(zip(sample, found.lexicon.stems, strict=True))
    guess = with_stems(found.lexicon, judge.rows, judge.sounds.costs)
    stems = tuple(known.get(row, stem) for row, stem in enumerate(guess.stems))
    search, lexicon = Search(judge), replace(guess, stems=stems)
    while (adapted := search.adapted(found._replace(lexicon=lexicon), False)) != lexicon:
        lexicon = adapted
    return _without_mobile_stress(judge, lexicon)


class Search:
    """The search for the lexicon of some rows."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def best(self, cells: int) -> Analysis:
        """The shortest analysis that is found."""
        judge = self._judge
        best = self._settled(judge.analyse(first_guess(judge.rows, cells, judge.sounds.costs)))
        seen, tried, improved = {best.lexicon}, set[Hashable](), False
        while True:
            for name, lexicon in moves(judge, best.lexicon):
                if name in tried or not all(lexicon.stems):
                    continue
                tried.add(name)
                if lexicon in seen:
                    continue
                seen.add(lexicon)
                found = judge.analyse(lexicon, best.rules)
                if best.bits <= found.bits < best.bits + _NEARLY:
                    if (adapted := self.adapted(found, False)) not in seen:
                        found = judge.analyse(adapted, found.rules)
                if found.bits < best.bits - _ROUNDING:
                    best, improved = self._settled(found), True
                    break
            else:
                if not improved:
                    return best
                tried, improved = set(), False

    def adapted(self, analysis: Analysis, every: bool) -> Lexicon:
        """The best stem under the rules, for ``every`` row or for those with exceptions."""
        judge, lexicon = self._judge, analysis.lexicon
        stems, counts = list(lexicon.stems), lexicon.counts()
        now = judge.exceptions(analysis, list(enumerate(stems)))
        rows = range(len(stems)) if every else np.flatnonzero(now > 7).tolist()
        sources = defaultdict(set)
        for row in range(len(stems)) if every else ():
            for _, changes in judge.changes(lexicon, row, STEM):
                for _, old, new in changes:
                    if old and new:
                        sources[new[0]].add(old[0])
        rivals = [
            (row, stem)
            for row in rows
            for stem in dict.fromkeys(self._rivals(lexicon, row, sources))
            if stem
        ]
        if not rivals:
            return lexicon
        total, least = counts.total() + len(judge.sounds), dict[int, float]()
        for (row, stem), bits in zip(rivals, judge.exceptions(analysis, rivals), strict=True):
            bits += sum(1 + log2(total / (counts[segment] + 1)) for segment in stem)
            if bits < least.get(row, np.inf) - _ROUNDING:
                least[row], stems[row] = bits, stem
        return replace(lexicon, stems=tuple(stems))

    def _settled(self, analysis: Analysis) -> Analysis:
        """Rules and stems, each chosen in turn for the other until neither gains."""
        judge = self._judge
        analysis = min(analysis, judge.analyse(analysis.lexicon), key=lambda a: a.bits)
        while (lexicon := self.adapted(analysis, True)) != analysis.lexicon:
            if (found := judge.analyse(lexicon, analysis.rules)).bits >= analysis.bits:
                break
            analysis = found
        return analysis

    def _rivals(self, lexicon: Lexicon, row: int, sources: dict[int, set[int]]) -> Iterator[Form]:
        """A row's stem, its allomorphs, and what lies between them or is known to give them."""
        judge, stem = self._judge, lexicon.stems[row]
        yield stem
        yield from stripped(lexicon, judge.rows[row], judge.sounds.costs)
        heard = [changes for _, changes in judge.changes(lexicon, row, STEM)]
        yield from (edited(stem, changes) for changes in heard)
        single = list(dict.fromkeys(change for changes in heard for change in changes))
        for change in single:
            yield edited(stem, [change])
            for segment in between(judge.sounds, change):
                yield edited(stem, [change._replace(new=(segment,))])
        yield stem[1:]
        yield stem[:-1]
        if len(judge.rows[row]) == 1:
            for place, segment in enumerate(stem):
                for source in sorted(sources.get(segment, ())):
                    yield edited(stem, [Change(place, (segment,), (source,))])


def _without_mobile_stress(judge: Judge, lexicon: Lexicon) -> Lexicon:
    """Where every word has one stress, a stem that can have it in two places has none of its own."""
    sounds, stems = judge.sounds, lexicon.stems
    for marked in sounds.accents.values():
        if all(marked[list(form)].sum() == 1 for row in judge.rows for form in row.values()):
            bare = np.where(~marked & sounds.is_segment, sounds.differences, np.inf).argmin(axis=1)
            bare = np.where(marked, bare, np.arange(len(sounds)))
            stems = tuple(
                tuple(bare[list(stem)].tolist()) if marked[list(stem)].sum() > 1 else stem
                for stem in stems
            )
    return replace(lexicon, stems=stems)
