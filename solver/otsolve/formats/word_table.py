"""Segmented words from a table with the columns ``meaning``, ``form`` and perhaps ``frequency``."""

import re

from otsolve.formats import numbers
from otsolve.formats.grid import Grid, NoTableError
from otsolve.formats.header import TOP, roles, without_repeats, word
from otsolve.formats.text import naming
from otsolve.model.errors import InputError
from otsolve.model.project import Word

_MEANING = re.compile(r"(meaning|morpheme)s?|gloss(es)?")
_FORM = re.compile(r"((surface|segmented) ?)?(form|word)s?|surface|output|pronunciation|ipa")


def parse_words(grid: Grid) -> tuple[Word, ...]:
    """One word for each row. Other columns of text are the user's own notes.

    >>> parse_words(Grid.of([["Gloss", "Form", "Count"], ["bush-PL", "mad-a", 12]], "example"))
    (Word(meaning='bush-PL', form='mad-a', frequency=12.0),)
    """
    top = next((row for row in range(min(len(grid), TOP)) if _columns(grid.row(row))), None)
    if top is None:
        raise NoTableError(
            f"{grid.source}: the table of words has no header row (head the columns meaning, form "
            "and, if there is one, frequency)"
        )
    head, body = grid.starting_at(top).parted(1)
    header = head.row(0)
    meaning, form = _columns(header)
    body = without_repeats(body, head, [form])
    if not len(body):
        raise InputError(f"{body.source}: there are no words under the header (add some)")
    for column in range(max(meaning, form), body.width):
        if not header[column]:
            problem = (
                "this cell is under no heading (name the column, or take spaces out of the row)"
            )
            raise body.error(int(body.codes[:, column].astype(bool).argmax()), column, problem)
    rows = body.column(meaning), body.column(form), _frequencies(body, header, form)
    with naming(body.source):
        return tuple(map(Word, *rows, body.rows.tolist()))


def _columns(header: list[str]) -> tuple[int, ...]:
    """The columns of the meaning and the form, if this row names both."""
    found = [
        [column for column, text in enumerate(header) if role.fullmatch(word(text))]
        for role in (_MEANING, _FORM)
    ]
    return tuple(columns[0] for columns in found) if all(found) else ()


def _frequencies(body: Grid, header: list[str], form: int) -> list[float]:
    if (column := roles(header).get("frequency")) is None:
        for other in range(form + 1, body.width):
            if all(map(numbers.looks_numeric, body.column(other))):
                raise InputError(
                    f'{body.source}: the numbers under "{header[other]}" would be ignored (head '
                    "the column frequency, or remove it)"
                )
    if column is None or not body.codes[:, column].any():
        return [1.0] * len(body)
    if "" in (cells := body.column(column)):
        raise body.error(cells.index(""), column, "this frequency is blank (write 0, 1 or more)")
    frequencies: list[float] = numbers.frequencies(body.select([column])).tolist()
    return frequencies
