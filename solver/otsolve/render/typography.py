"""How journals set a tableau, for every back end that makes a page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, product
from string import ascii_lowercase

from otsolve.render.document import Cell, ConstraintName, Table

MINUS = "−"
_WORD = re.compile(r"[(\[][^)\]]*|(?<![^\W\d_])((?:[A-Z][a-z]*)+)(?![^\W\d_])")
"""Whatever is in brackets, or else a capitalised word."""


def small_capitals(text: str) -> list[tuple[str, bool]]:
    """The pieces of a text, and whether each is set in small capitals.

    Only the words of a constraint's name are. Segments and features would change their meaning.

    >>> small_capitals(ConstraintName("Ident(long)")), small_capitals(ConstraintName("*Ct"))
    ([('Ident', True), ('(long)', False)], [('*Ct', False)])
    """
    pieces, start = [], 0
    for word in _WORD.finditer(text) if isinstance(text, ConstraintName) else ():
        if word[1] and len(word[1]) > 2 and re.search("[aeiou]|^[AEIOU][a-z]", word[1]):
            pieces += [(text[start : word.start()], False), (word[1], True)]
            start = word.end()
    return [piece for piece in [*pieces, (text[start:], False)] if piece[0]]


def lettered(table: Table) -> Table:
    """A tableau with its input between slashes and a letter for each candidate.

    >>> tableau = lettered(Table(["", "at"], [["", "at"], ["☞", "a"]], candidates=True))
    >>> tableau.header, tableau.rows
    (['', '/at/'], [['a.', 'at'], ['☞ b.', 'a']])
    """
    if not table.candidates:
        return table
    corner, name, *heads = table.header
    letters = _letters()
    rows: list[list[Cell]] = [
        [sign if sign is None else f"{sign} {next(letters)}.".lstrip(), *cells]
        for sign, *cells in table.rows
    ]
    delimited = re.search(r"/|^[|\[]", name)
    return replace(table, header=[corner, name if delimited else f"/{name}/", *heads], rows=rows)


def borders(table: Table, panel: Sequence[int], row: int, place: int) -> dict[str, str]:
    """The line on each side of the cell at a ``place`` in a panel of columns. The head is row -1.

    >>> borders(Table("xAB", [], ruled=True), range(3), 0, 1)
    {'top': 'double', 'left': 'double', 'bottom': 'solid', 'right': 'dashed'}
    """
    if not table.ruled:
        top, bottom = row < 1, row in (-1, len(table.rows) - 1)
        return {"top": "solid" * top, "left": "", "bottom": "solid" * bottom, "right": ""}

    def before(place: int) -> str:
        if place in (0, len(panel)):
            return "solid"
        if place <= table.labels:
            return "double" if place == table.labels else ""
        return "solid" if panel[place] in table.solid else "dashed"

    return {
        "top": "double" if row == 0 else "solid",
        "left": before(place),
        "bottom": "double" if row < 0 else "solid",
        "right": before(place + 1),
    }


def _letters() -> Iterator[str]:
    for length in count(1):
        yield from map("".join, product(ascii_lowercase, repeat=length))
