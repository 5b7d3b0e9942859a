r"""Praat's OTGrammar and PairDistribution text files.

Praat reads such a file as a stream of quoted strings and free-standing numbers. Every other word
is a comment, as is the rest of a line after ``!``, so the long, short and typed forms are one.
A candidate with hidden structure is written ``[overt] \-> /parse/``, as in Praat's metrics grammar,
and a pair that has this whole label observes that parse.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate, repeat
from operator import add

import numpy as np

from otsolve.formats.tables.header import one_line
from otsolve.model.account import Account
from otsolve.model.arrays import Floats
from otsolve.model.candidate_table import ARROW
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.observation import Observation
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, naming
from otsolve.runtime.limits import enforce

_ROLES = "give an OTGrammar for the tableaux, and a PairDistribution with --data"
_OPENING = re.compile(
    r'\s*(?:File type\s*=\s*)?"ooTextFile(?: short)?"(?:\s|!.*)*+'
    r'(?:Object class\s*=\s*)?"?(\w+)(?: [0-9]+)?"?'
)
_FIRST_COUNT = re.compile("[0-9] (pairs|constraints)")  # in a file that lacks its opening
_NUMBERED = re.compile(re.escape(ARROW) + r"#[0-9]+$")  # see Tableaux.parse_labels
_STRING_OR_COMMENT = re.compile(r'"((?:[^"]++|"")*+)"|!.*')
_STRATEGY = re.compile("<([^<>]*)>")
_LABEL = re.compile(r"\s[^-+0-9\s\0][^\s\0]*")


@dataclass(frozen=True)
class _Records:
    """Each string with its line and the numbers up to the next. Record 0 has those before any."""

    source: str
    strings: list[str]
    lines: list[int]
    numerals: list[str]
    preamble: str

    @classmethod
    def of(cls, text: str, source: str, expected: str) -> "_Records":
        if opening := _OPENING.match(text):
            kind, start = opening[1], opening.end()
        elif opening := _FIRST_COUNT.search(text.partition('"')[0]):
            kind, start = "PairDistribution" if opening[1] == "pairs" else "OTGrammar", 0
        else:
            raise InputError(f"{source}: this is not a Praat text file ({_ROLES})")
        if kind != expected:
            raise InputError(f"{source}: this is a Praat {kind} ({_ROLES})")
        pieces = _STRING_OR_COMMENT.split(text[start:])
        strings, gaps = [""], [pieces[0]]
        for string, gap in zip(pieces[1::2], pieces[2::2], strict=True):
            if string is None:
                gaps[-1] += gap
            else:
                strings.append(string)
                gaps.append(gap)
        spans = map(add, *(map(str.count, part, repeat("\n")) for part in (strings, gaps)))
        lines = list(accumulate(spans, initial=text.count("\n", 0, start) + 1))
        numerals = _LABEL.sub("", " " + "\0 ".join(gaps).replace("\n", " ")).split("\0")
        strings = [string.replace('""', '"').strip() for string in strings]
        return cls(source, strings, lines, numerals, gaps[0])

    def error(self, record: int, problem: str) -> InputError:
        """The error for a problem in a record."""
        return InputError(f"{self.source}, row {self.lines[record]}: {problem}")

    def require(self, record: int) -> None:
        """Refuse a file that stops short of a record."""
        if record >= len(self.strings):
            raise InputError(f"{self.source}: the file ends early (check the counts it states)")

    def numbers(self, record: int, most: int | None = None) -> list[float]:
        """A record's numbers, or the first few. Praat reads 2/3 as a number too."""
        self.require(record)
        numbers = []
        for numeral in self.numerals[record].split()[:most]:
            above, slash, below = numeral.partition("/")
            try:
                numbers.append(float(above) / float(below) if slash else float(above))
            except (ValueError, ZeroDivisionError):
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
            reading=Account(passed_over=("the ranking values",)),
        )


def parse_values(text: str, source: str) -> tuple[str, dict[str, float]]:
    """The decision strategy of an OTGrammar, and the ranking value of each constraint."""
    records = _Records.of(text, source, "OTGrammar")
    constraints, _ = _constraints(records)
    values = {}
    for record, name in enumerate(constraints, 1):
        if not (value := records.numbers(record, most=1)):
            raise records.error(record, f'"{name}" has no ranking value (add a number)')
        values[name] = value[0]
    strategy = _STRATEGY.search(records.preamble)
    return strategy[1] if strategy else "OptimalityTheory", values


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
            pair = records.strings[record - 1], _overt_first(records.strings[record])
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
    if len(numbers) == 3 and len(records.numbers(1)) == 2:  # typed with no "0 fixed rankings"
        numbers.insert(2, 0)
    at = 2 + len(numbers) % 2
    pairs = numbers[at + 1 : -1]
    if len(numbers) < at + 2 or 2 * numbers[at] != len(pairs):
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
    with suppress(ValueError):  # the slower loop below reads fractions, and finds the row at fault
        if len(marks := np.loadtxt(rows, comments=None, ndmin=2)[1:]) == len(candidates):
            return marks
    for record in candidates:
        if (found := len(records.numbers(record))) != width:
            raise records.error(
                record,
                f'"{records.strings[record]}" has {found} violation counts for {width} constraints '
                "(give one plain number for each)",
            )
    return np.array([records.numbers(record) for record in candidates])


def _overt_and_hidden(label: str) -> tuple[str, str]:
    if ARROW not in label:
        return label, ""
    overt, _, hidden = _NUMBERED.sub("", _overt_first(label)).partition(ARROW)
    return overt, hidden


def _overt_first(label: str) -> str:
    r"""A label with its overt form first, where some grammars have ``/parse/ \-> [overt]``."""
    parts = [part.strip() for part in label.split(ARROW)]
    if len(parts) > 1 and parts[0].startswith("/") and parts[1].startswith("["):
        parts[:2] = parts[1], parts[0]
    return ARROW.join(parts)
