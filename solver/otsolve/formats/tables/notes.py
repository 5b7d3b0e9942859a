"""What people put around a table that is not data: comments, footnotes, totals and remarks."""

import re
from collections.abc import Iterable

import numpy as np

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.header import word
from otsolve.formats.tables.numbers import looks_numeric

_REMARKS = re.compile("(note|comment|remark|speaker|participant|trial)s?|gloss")
_FOOTNOTE = re.compile("(Sources?|Notes?|Ranking|NB):|.* (>>|≫) ")


def without_notes(body: Grid, output: int | None = None) -> Grid:
    """The rows but for totals, and lone cells that are comments or stand apart at the end.

    >>> without_notes(Grid.of([["# old"], ["a", 1], [], ["Source: field notes"]], "")).rows
    array([2])
    """
    lone = np.count_nonzero(body.codes, axis=1) == 1
    at_end = np.logical_and.accumulate(lone[::-1])[::-1]
    apart = np.logical_or.accumulate(at_end & (np.diff(body.rows, prepend=body.rows[:1]) > 1))
    texts = body.lookup(body.codes[lone].max(axis=1, initial=0))
    lone[lone] = [text.startswith(("#", "```")) for text in texts]
    body = without_footnotes(body.take(~lone & ~apart), list(range(1, body.width)))
    return without_totals(body, output)


def without_footnotes(body: Grid, data: list[int]) -> Grid:
    """The rows but for last ones that read as prose and have nothing in the ``data`` columns."""
    end = len(body)
    while end and not body.codes[end - 1, data].any():
        if not _FOOTNOTE.match(next(filter(None, body.row(end - 1)), "")):
            break
        end -= 1
    return body.take(slice(end))


def without_totals(body: Grid, output: int | None = None) -> Grid:
    """The rows but for a last one that has the word "total", numbers, and no ``output``."""
    if not len(body) or (output is not None and body.codes[-1, output]):
        return body
    first, *others = filter(None, body.row(-1))
    totals = word(first) in ("total", "totals") and all(map(looks_numeric, others))
    return body.take(slice(-1)) if totals else body


def without_remarks(header: list[str], columns: Iterable[int]) -> list[int]:
    """The columns but for those headed as notes or speakers."""
    return [column for column in columns if not _REMARKS.fullmatch(word(header[column]))]
