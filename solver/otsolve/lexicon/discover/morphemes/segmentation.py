"""A first guess at the morphemes: a row's stem is what its forms share, and the rest is affix."""

from collections import Counter
from collections.abc import Sequence
from statistics import median_high, median_low

from otsolve.lexicon.discover.morphemes.alignment import distance, shared
from otsolve.lexicon.discover.morphemes.lexicon import Lexicon, Row
from otsolve.lexicon.discover.sounds import Form
from otsolve.lexicon.pairing import Costs

_COMMONEST = 12


def first_guess(rows: Sequence[Row], cells: int, costs: Costs) -> Lexicon:
    """Each cell's most typical affixes, and the stems that they leave."""
    before: list[list[Form]] = [[] for _ in range(cells)]
    after: list[list[Form]] = [[] for _ in range(cells)]
    for row in rows:
        for cell, form in row.items():
            if spans := [shared(form, other, costs) for c, other in row.items() if c != cell]:
                starts, ends = zip(*spans, strict=True)
                before[cell].append(form[: median_high(starts)])
                after[cell].append(form[median_low(ends) :])
    prefixes, suffixes = (tuple(_medoid(f, costs) for f in side) for side in (before, after))
    return with_stems(Lexicon(prefixes, (), suffixes), rows, costs)


def with_stems(affixes: Lexicon, rows: Sequence[Row], costs: Costs) -> Lexicon:
    """These affixes, with the most typical of the stems that they leave in each row."""
    stems = tuple(_medoid(stripped(affixes, row, costs), costs) for row in rows)
    return Lexicon(affixes.prefixes, stems, affixes.suffixes, affixes.late)


def stripped(lexicon: Lexicon, row: Row, costs: Costs, slack: int = 0) -> list[Form]:
    """Each form of a row without what is most like its affixes, but for ``slack`` segments."""
    stems: list[Form] = []
    for cell, form in row.items():
        start = _length(lexicon.prefixes[cell], form, costs)
        end = len(form) - _length(lexicon.suffixes[cell][::-1], form[start:][::-1], costs)
        stems += dict.fromkeys([form[max(start - slack, 0) : end], form[start : end + slack]])
    return stems


def _length(prefix: Form, form: Form, costs: Costs) -> int:
    """The length of the beginning of a form that is most like a prefix, and is not all of it."""
    if form[:-1][: len(prefix)] == prefix:
        return len(prefix)
    lengths = range(min(len(prefix) + 2, len(form)))
    return min(lengths, key=lambda length: distance(prefix, form[:length], costs))


def _medoid(forms: Sequence[Form], costs: Costs) -> Form:
    common = Counter(forms).most_common(_COMMONEST)
    totals = {a: sum(n * distance(a, b, costs) for b, n in common) for a, _ in common}
    return min(totals, key=totals.__getitem__, default=())
