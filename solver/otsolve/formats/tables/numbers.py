"""Numbers as people and spreadsheets write them, and the marks that stand for numbers."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from unicodedata import normalize

import numpy as np

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.marks import Pointer, split_mark
from otsolve.model.arrays import Floats

_NO_VIOLATION = {"", "-", "–", "—", "✓", "✔"}
_NOT_OBSERVED = {"", "-", "–", "—", "false", "no"}
_STARS = re.compile(r"[*∗](?:[*∗! ]|\(!\))*")
_COMPARISON = re.compile(r"^[WL] *| *[WL]$")
_WEIGHT = re.compile(r"(?i)^w(eight)? *[=:] *")
_DIGITS = re.compile(r"[\d\WeE]+")
_PLAIN = re.compile(r"[-+]?(\d++\.?\d*+|\.\d++)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}([,.\s'’])[0-9]{3}(\1[0-9]{3})*((?!\1)[.,][0-9]+)?")
_EITHER = re.compile(r"[-+]?[1-9][0-9]{0,2}([.,])[0-9]{3}")

# Whether a comma is the decimal mark; None if the table does not show it.
_Parser = Callable[[str, bool | None], float]


def violations(grid: Grid) -> Floats:
    """Cells of numbers, asterisks or blanks, and the W and L of a combination tableau."""
    combined = any(map(is_combined, grid.filled_texts()))
    return _convert(grid, partial(_violation, combined=combined))


def frequencies(grid: Grid) -> Floats:
    """A column of counts, proportions, winner's marks or blanks."""
    return _convert(grid, frequency)[:, 0]


def numbers(grid: Grid) -> Floats:
    """A column with a number in every cell."""
    return _convert(grid, partial(_number, expected="a number (write one, such as 0 or 1.5)"))[:, 0]


def weights(grid: Grid) -> Floats:
    """Cells of weights such as ``2.5`` or ``w = 2.5``, with NaN for any other."""
    return _convert(grid, lambda text, comma: _or_nan(_WEIGHT.sub("", text) or "?", comma))


def lenient(grid: Grid) -> Floats:
    """Cells as violations or frequencies, with NaN for those that are neither."""
    return _convert(grid, _or_nan)


def is_weight(text: str) -> bool:
    """Whether a cell could be a weight."""
    return "*" not in text and looks_numeric(_WEIGHT.sub("", text))


def is_combined(text: str) -> bool:
    """Whether a cell of a combination tableau has violations beside its W or L.

    >>> [is_combined(text) for text in ("*!W", "L 1", "W", "*")]
    [True, True, False, False]
    """
    return bool(_COMPARISON.search(text)) and looks_numeric(_uncombined(text))


def is_text(text: str) -> bool:
    """Whether a cell is filled, and not with a count."""
    return bool(text) and not looks_numeric(text) and not is_combined(text)


def looks_numeric(text: str) -> bool:
    """Whether a cell looks like a count and not like a label.

    >>> [looks_numeric(text) for text in ("1,5", "**!", "*Coda", "")]
    [True, True, False, False]
    """
    return bool(_STARS.fullmatch(text) or _PLAIN.fullmatch(_bare(text).replace(",", ".")))


def _convert(grid: Grid, parse: _Parser) -> Floats:
    with_commas = [text for text in grid.filled_texts() if "," in text and _DIGITS.fullmatch(text)]
    comma: bool | None = grid.decimal_comma or None
    if clear := [text for text in with_commas if not _EITHER.fullmatch(text)]:
        comma = any(text.count(",") == 1 and "." not in text.partition(",")[2] for text in clear)
    return grid.convert(lambda text: parse(text, comma), np.float64)


def _violation(text: str, comma: bool | None, combined: bool = True) -> float:
    if combined and (text == "L" or is_combined(text)):
        text = _uncombined(text)
    if text in _NO_VIOLATION:
        return 0
    if _STARS.fullmatch(text):
        return text.count("*") + text.count("∗")
    return _number(text, comma, "a violation count (use a number, asterisks or a blank)")


def frequency(text: str, comma: bool | None) -> float:
    """One cell of a column of frequencies."""
    if text.casefold() in _NOT_OBSERVED:
        return 0
    if split_mark(text) == ("", Pointer.WINNER) or text.casefold() in ("true", "yes"):
        return 1
    expected = "a frequency (use a number that is zero or more, ☞ or a blank)"
    if (number := _number(text, comma, expected)) < 0:
        raise ValueError(f'"{text}" is not {expected}')
    return number


def _or_nan(text: str, comma: bool | None) -> float:
    for parse in _violation, frequency:
        with suppress(ValueError):
            return parse(text, bool(comma))
    return math.nan


def _uncombined(text: str) -> str:
    return normalize("NFKC", _COMPARISON.sub("", text, 1))  # the count may be a subscript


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
    if abs(number) >= 2**53 and "e" not in digits.lower() and Decimal(digits) != number:
        raise ValueError(f'"{text[:80]}" is too large to be held exactly (keep it under 2⁵³)')
    return number / 100 if text.endswith("%") else number
