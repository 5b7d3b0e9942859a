r"""Praat's OTGrammar and PairDistribution text files.

Praat reads such a file as a stream of quoted strings and free-standing numbers. Every other word
is a comment, as is the rest of a line after ``!``, so the long, short and typed forms are one.
A candidate with hidden structure is written ``[overt] \-> /parse/``, as in Praat's metrics grammar.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, repeat
from operator import add

import numpy as np

from otsolve.formats.tables.header import one_line
from otsolve.formats.text import naming
from otsolve.model.arrays import Floats
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.observation import Observation
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.runtime.limits import enforce

ARROW = r" \-> "

_ROLES = "give an OTGrammar for the tableaux, and a PairDistribution with --data"
_OPENING = re.compile(
    r'\s*(?:File type\s*=\s*)?"ooTextFile(?: short)?"(?:\s|!.*)*+'
    r'(?:Object class\s*=\s*)?"?(\w+)(?: [0-9]+)?"?'
)
_STRING_OR_COMMENT = re.compile(r'"((?:[^"]++|"")*+)"|!.*')
_LABEL = re.compile(r"\s[^-+0-9\s\0][^\s\0]*")


@dataclass(frozen=True)
class _Records:
    """Each string with its line and the numbers up to the next. Record 0 has those before any."""

    source: str
    strings: list[str]
    lines: list[int]
    numerals: list[str]

    @classmethod
    def of(cls, text: str, source: str, expected: str) -> "_Records":
        opening = _OPENING.match(text)
        if not opening or opening[1] != expected:
            found = f"a Praat {opening[1]}" if opening else "not a Praat text file"
            raise InputError(f"{source}: this is {found} ({_ROLES})")
        pieces = _STRING_OR_COMMENT.split(text[opening.end() :])
        strings, gaps = [""], [pieces[0]]
        for string, gap in zip(pieces[1::2], pieces[2::2], strict=True):
            if string is None:
                gaps[-1] += gap
            else:
                strings.append(string)
                gaps.append(gap)
        spans = map(add, *(map(str.count, part, repeat("\n")) for part in (strings, gaps)))
        lines = list(accumulate(spans, initial=opening[0].count("\n") + 1))
        numerals = _LABEL.sub("", " " + "\0 ".join(gaps).replace("\n", " ")).split("\0")
        return cls(source, [s.replace('""', '"').strip() for s in strings], lines, numerals)

    def error(self, record: int, problem: str) -> InputError:
        """The error for a problem in a record."""
        return InputError(f"{self.source}, row {self.lines[record]}: {problem}")

    def require(self, record: int) -> None:
        """Refuse a file that stops short of a record."""
        if record >= len(self.strings):
            raise InputError(f"{self.source}: the file ends early (check the counts it states)")

    def numbers(self, record: int, most: int | None = None) -> list[float]:
        """A record's numbers, or the first few."""
        self.require(record)
        numbers = []
        for numeral in self.numerals[record].split()[:most]:
            try:
                numbers.append(float(numeral))
            except ValueError:
                raise self.error(record, f'"{numeral}" is not a number (correct it)') from None
        return numbers

    def count(self, record: int, position: int, what: str) -> int:
        """The number at a position in a record, which counts something."""
        numbers = self.numbers(record)
        if not -len(numbers) <= position < len(numbers) or not (
            numbers[position].is_integer() and numbers[position] >= 0
        ):
            raise self.error(record, f"the number of {what} is missing here (add it)")
        return int(numbers[position])

    def finish(self, record: int, what: str) -> None:
        """Refuse a file that goes on past the count that it stated."""
        if record < len(self.strings):
            raise self.error(
                record, f"there are more {what} than the file states (correct the count)"
            )


def parse_grammar(text: str, source: str) -> Tableaux:
    """The tableaux of an OTGrammar, with its fixed rankings as a priori rankings."""
    records = _Records.of(text, source, "OTGrammar")
    constraints, size = _constraints(records)
    record = len(constraints) + 1
    inputs, starts, candidates = [], [0], list[int]()
    for _ in range(size):
        length = records.count(record, 0, "candidates")
        if len(records.numbers(record)) > 1:
            problem = "an input was expected here (correct the number of candidates above)"
            raise records.error(record, problem)
        records.require(record + length)
        inputs.append(records.strings[record])
        candidates += range(record + 1, record + 1 + length)
        starts.append(len(candidates))
        record += 1 + length
    enforce("candidates", len(candidates), source)
    violations = _violations(records, candidates, len(constraints))
    records.finish(record, "candidates or tableaux")
    forms = [_overt_and_hidden(records.strings[record]) for record in candidates]
    with naming(source):
        return Tableaux(
            constraints,
            inputs=tuple(inputs),
            starts=np.array(starts),
            outputs=tuple(overt for overt, _ in forms),
            violations=violations,
            frequencies=np.zeros(len(candidates)),
            hidden=tuple(hidden for _, hidden in forms),
            rows=np.array(records.lines)[candidates],
        )


def parse_distribution(text: str, source: str) -> tuple[Observation, ...]:
    """The pairs of a PairDistribution. Columns after the weight are passed over."""
    records = _Records.of(text, source, "PairDistribution")
    size = records.count(0, 0, "pairs")
    enforce("candidates", size, source)
    observations = []
    for record in range(2, 2 * size + 1, 2):
        if not (weight := records.numbers(record, most=1)):
            raise records.error(record, "this pair has no weight (add a number)")
        with naming(source):
            pair = records.strings[record - 1], records.strings[record]
            observations.append(Observation(*pair, weight[0], row=records.lines[record - 1]))
    records.finish(2 * size + 1, "pairs")
    return tuple(observations)


def _constraints(records: _Records) -> tuple[Constraints, int]:
    """The constraints, and the number of tableaux that follow."""
    size = records.count(0, -1, "constraints")
    enforce("constraints", size, records.source)
    # The last constraint's numbers run on into the fixed rankings and the number of tableaux:
    #     ranking disharmony [plasticity]   n   higher lower ...   tableaux
    # Old files have no plasticity, which shows in whether the numbers are odd or even.
    numbers = records.numbers(size)
    at = 2 + len(numbers) % 2
    pairs = numbers[at + 1 : -1]
    if 2 * records.count(size, at, "fixed rankings") != len(pairs) or len(numbers) < at + 2:
        problem = "the number of constraints or of fixed rankings is wrong (correct it)"
        raise records.error(size, problem)
    names = tuple(map(one_line, records.strings[1 : size + 1]))
    if not all(number in range(1, size + 1) for number in pairs):
        raise records.error(size, f"a fixed ranking is out of range (use 1 to {size})")
    ranked = [names[int(number) - 1] for number in pairs]
    with naming(records.source):
        constraints = Constraints(names, a_priori=tuple(map(Domination, ranked[::2], ranked[1::2])))
    return constraints, records.count(size, -1, "tableaux")


def _violations(records: _Records, candidates: Sequence[int], width: int) -> Floats:
    rows = ["0 " * width, *(records.numerals[record] for record in candidates)]
    with suppress(ValueError):  # the loop below finds the row at fault
        if len(marks := np.loadtxt(rows, comments=None, ndmin=2)[1:]) == len(candidates):
            return marks
    record = next((r for r in candidates if len(records.numbers(r)) != width), candidates[0])
    raise records.error(
        record,
        f'"{records.strings[record]}" has {len(records.numbers(record))} violation counts for '
        f"{width} constraints (give one plain number for each)",
    )


def _overt_and_hidden(label: str) -> tuple[str, str]:
    if ARROW not in label:
        return label, ""
    left, right = map(str.strip, label.split(ARROW, 1))
    return (right, left) if left[0] + right[0] == "/[" else (left, right)
