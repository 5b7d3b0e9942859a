"""Hill climbing on the description length, from a first guess at the morphemes."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from math import log2
from operator import attrgetter

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import (
    PHONEME_BITS,
    SPELLING,
    STEM,
    Analysis,
    Change,
    Judge,
    Lexicon,
    edited,
)
from otsolve.lexicon.discover.morphemes.moves import between, moves
from otsolve.lexicon.discover.morphemes.segmentation import first_guess, stripped, with_stems
from otsolve.lexicon.discover.sounds import Form

_NEARLY = 30.0
"""A move that loses by fewer bits than this is given a harder search for its rules."""

_RESTARTS, _PATIENCE, _MOST_WORK = 4, 20_000_000, 150_000_000
"""The most new starts, the work after which none is made, and the work that ends a climb."""

_EXCEPTION_BITS = 7.0
"""A row that takes more than this has a change that no rule gives."""

_ROUNDING = 1e-6
_bits = attrgetter("bits")


def find_lexicon(judge: Judge, sample: Sequence[int], cells: int) -> Lexicon:
    """The best lexicon for a sample of the rows, with stems that suit its rules for the others."""
    found = Search(Judge(judge.sounds, [judge.rows[row] for row in sample])).best(cells)
    search, lexicon = Search(judge), found.lexicon
    if len(sample) < len(judge.rows):
        known = dict(zip(sample, lexicon.stems, strict=True))
        guess = with_stems(lexicon, judge.rows, judge.sounds.costs)
        lexicon = guess.having(STEM, (known.get(*entry) for entry in enumerate(guess.stems)))
        for _ in range(2):  # a stem may be two changes from every allomorph
            lexicon = search.adapted(found._replace(lexicon=lexicon), every=False)
    return _without_mobile_stress(judge, lexicon)


class Search:
    """The search for the lexicon of some rows."""

    def __init__(self, judge: Judge) -> None:
        self._judge, self._seen, self._runners_up = judge, set[Lexicon](), list[Analysis]()

    def best(self, cells: int) -> Analysis:
        """The shortest analysis that is found, from the first guess and from the runners-up."""
        judge = self._judge
        best = self._climbed(judge.analyse(first_guess(judge.rows, cells, judge.sounds.costs)))
        for _ in range(_RESTARTS):
            if judge.rules.work > _PATIENCE or not self._runners_up:
                break
            start = min(self._runners_up, key=_bits)
            self._runners_up.remove(start)
            best = min(best, self._climbed(start), key=_bits)
        return best

    def _climbed(self, start: Analysis) -> Analysis:
        """Take each move that gains, until none does. No lexicon is visited twice."""
        best, tried, improved = self._settled(start), set[Hashable](), False
        self._seen |= {start.lexicon, best.lexicon}
        while True:
            for name, lexicon in moves(self._judge, best.lexicon):
                if self._judge.rules.work > _MOST_WORK:
                    return best
                if name in tried or lexicon in self._seen or not all(lexicon.stems):
                    continue
                tried.add(name)
                found = self._tried(lexicon, best)
                if found.bits < best.bits - _ROUNDING:
                    best, improved = self._settled(found), True
                    self._seen.add(best.lexicon)
                    break
                self._runners_up.append(found)
            else:
                if not improved:
                    return best
                tried, improved = set(), False

    def _tried(self, lexicon: Lexicon, best: Analysis) -> Analysis:
        """The analysis of a lexicon, with more care the nearer it comes to the best."""
        judge = self._judge
        found = judge.analyse(lexicon, best.rules)
        self._seen.add(lexicon)
        if best.bits <= found.bits < best.bits + 2 * _NEARLY:
            adapted = self.adapted(found, every=False)
            if adapted not in self._seen:
                found = min(found, judge.analyse(adapted, found.rules), key=_bits)
        if best.bits <= found.bits < best.bits + _NEARLY:
            found = judge.reconsidered(found)
        return found

    def adapted(self, analysis: Analysis, every: bool) -> Lexicon:
        """The best stem under the rules, for ``every`` row or for those with exceptions.

        All segments that other URs have cost alike, so a stem with no cause to differ from its
        forms does not (Prince and Smolensky 1993, on lexicon optimisation).
        """
        judge, lexicon = self._judge, analysis.lexicon
        stems, counts, sources = list(lexicon.stems), lexicon.counts(), self._sources(lexicon)
        has_exception = judge.exceptions(analysis, list(enumerate(stems))) > _EXCEPTION_BITS
        rivals = [
            (row, stem)
            for row in np.flatnonzero(every | has_exception).tolist()
            for stem in dict.fromkeys(self._rivals(lexicon, row, sources))
            if stem
        ]
        if not rivals:
            return lexicon
        least, each = dict[int, float](), SPELLING * log2(len(counts) + 1)
        for (row, stem), bits in zip(rivals, judge.exceptions(analysis, rivals), strict=True):
            new = sum(counts[s] == lexicon.stems[row].count(s) for s in set(stem))
            bits += each * len(stem) + PHONEME_BITS * new
            if bits < least.get(row, np.inf) - _ROUNDING:
                least[row], stems[row] = bits, stem
        return lexicon.having(STEM, stems)

    def _sources(self, lexicon: Lexicon) -> dict[Form, set[Form]]:
        """What each segment is known to come from."""
        sources = defaultdict(set)
        for row in range(len(lexicon.stems)):
            for _, changes in self._judge.changes(lexicon, row, STEM):
                for _, old, new in changes:
                    sources[new].add(old)
        return sources

    def _settled(self, analysis: Analysis) -> Analysis:
        """Rules and stems, each chosen in turn for the other until neither gains."""
        judge = self._judge
        analysis = judge.reconsidered(analysis)
        while (lexicon := self.adapted(analysis, every=True)) != analysis.lexicon:
            if (found := judge.analyse(lexicon, analysis.rules)).bits >= analysis.bits:
                break
            analysis = found
        return analysis

    def _rivals(self, lexicon: Lexicon, row: int, sources: dict[Form, set[Form]]) -> Iterator[Form]:
        """A row's stem, its allomorphs, what is between them, and what a blank may be hiding."""
        judge, stem = self._judge, lexicon.stems[row]
        yield from (stem, stem[1:], stem[:-1])
        for slack in 0, 1:
            yield from stripped(lexicon, judge.rows[row], judge.sounds.costs, slack)
        heard = [changes for _, changes in judge.changes(lexicon, row, STEM)]
        yield from (edited(stem, changes) for changes in heard)
        for change in dict.fromkeys(chain(*heard)):
            yield from (edited(stem, [each]) for each in (change, *between(judge.sounds, change)))
        for place, segment in enumerate(stem if len(heard) < len(lexicon.suffixes) else ()):
            for source in sorted(sources.get((segment,), ())):
                yield edited(stem, [Change(place, (segment,), source)])


def _without_mobile_stress(judge: Judge, lexicon: Lexicon) -> Lexicon:
    """Where every word has one stress, a stem that has it in two places has it in none."""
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
