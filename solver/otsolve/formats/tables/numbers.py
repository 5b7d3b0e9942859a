"""Numbers as people and spreadsheets write them, and the marks that stand for numbers."""

import math
import re
from collections.abc import Callable
from functools import partial

import numpy as np

from otsolve.formats.tables.grid import Grid
from otsolve.model.arrays import Floats

HANDS = "☞☛👉\uf046"  # the last is the hand of the Wingdings font, as Word copies it

WINNER_MARKS = {
    mark + style
    for mark in (*HANDS, *"→⇒➔✓✔", "->", "=>")
    for style in ("", "\N{VARIATION SELECTOR-16}")
}
_NO_VIOLATION = {"", "-", "–", "—", "✓", "✔"}
_NOT_OBSERVED = {"", "-", "–", "—", "false", "no"}
_STARS = re.compile(r"[*∗][*∗! ]*")
_PLAIN = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.\s'’])[0-9]{3}(\1[0-9]{3})*((?!\1)[.,][0-9]+)?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")

# Whether a comma is the decimal mark; None if the table does not show it.
_Parser = Callable[[str, bool | None], float]


def violations(grid: Grid) -> Floats:
    """Cells of numbers, asterisks or blanks."""
    return _convert(grid, _violation)


def frequencies(grid: Grid) -> Floats:
    """A column of counts, proportions, winner's marks or blanks."""
    return _convert(grid, _frequency)[:, 0]


def numbers(grid: Grid) -> Floats:
    """A column with a number in every cell."""
    return _convert(grid, partial(_number, expected="a number (write one, such as 0 or 1.5)"))[:, 0]


def is_winner_mark(text: str) -> bool:
    """Whether a cell is a pointing hand or the like."""
    return text in WINNER_MARKS


def looks_numeric(text: str) -> bool:
    """Whether a cell looks like a count and not like a label.

    >>> [looks_numeric(text) for text in ("1,5", "**!", "*Coda", "")]
    [True, True, False, False]
    """
    return bool(_STARS.fullmatch(text) or _PLAIN.fullmatch(_bare(text).replace(",", ".")))


def _convert(grid: Grid, parse: _Parser) -> Floats:
    clear = [t for t in grid.lookup(grid.distinct) if "," in t and not _EITHER.fullmatch(t)]
    comma: bool | None = grid.decimal_comma or None
    if clear:
        comma = any(text.count(",") == 1 and "." not in text.partition(",")[2] for text in clear)
    return grid.convert(lambda text: parse(text, comma), np.float64)


def _violation(text: str, comma: bool | None) -> float:
    if text in _NO_VIOLATION:
        return 0
    if _STARS.fullmatch(text):
        return text.count("*") + text.count("∗")
    return _number(text, comma, "a violation count (use a number, asterisks or a blank)")


def _frequency(text: str, comma: bool | None) -> float:
    if text.casefold() in _NOT_OBSERVED:
        return 0
    if is_winner_mark(text) or text.casefold() in ("true", "yes"):
        return 1
    expected = "a frequency (use a number that is zero or more, ☞ or a blank)"
    if (number := _number(text, comma, expected)) < 0:
        raise ValueError(f'"{text}" is not {expected}')
    return number


def _bare(text: str) -> str:
    return text.strip("'\"!% ").replace("\N{MINUS SIGN}", "-")


def _number(text: str, comma: bool | None, expected: str) -> float:
    digits = _bare(text)
    if either := _EITHER.fullmatch(digits):
        if (either[1] == "," and comma is None) or (either[1] == "." and comma):
            whole, part = digits.split(either[1])
            raise ValueError(
                f'"{text}" could be a thousands separator or a decimal mark '
                f"(write {whole}{part} or {whole}.{part}0)"
            )
        digits = digits if comma else digits.replace(",", "")
    elif grouped := _THOUSANDS.fullmatch(digits):
        digits = digits.replace(grouped[1], "")
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits) or not math.isfinite(number := float(digits)):
        raise ValueError(f'"{text[:80]}" is not {expected}')
    return number / 100 if text.endswith("%") else number
