"""How often each row was heard, in a table of observations or of words."""

import re

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.header import role_of, roles, word

_COUNT = re.compile(r"n|n ?obs|cnt|tokens?|occurrences|weight")  # the last is Praat's word
_PERHAPS = re.compile(r"num(ber)?|totals?|responses|times|%|percent(age)?s?|proportions?")


def count_column(head: Grid, body: Grid) -> int | None:
    """The column of counts, wherever it stands. One that may or may not be that is refused."""
    header = head.row(0)
    for column in [c for c, name in enumerate(header) if role_of(name) == "frequency"][1:]:
        problem = f'"{header[column]}" is a second column of counts (remove or rename one)'
        raise head.error(0, column, problem)
    if (named := roles(header).get("frequency")) is not None:
        return named

    def numeric(words: re.Pattern[str]) -> list[int]:
        headed = (c for c, name in enumerate(header) if words.fullmatch(word(name)))
        return [c for c in headed if any(map(numbers.looks_numeric, body.column(c)))]

    if found := numeric(_COUNT):
        return found[0]
    for column in numeric(_PERHAPS):
        problem = "may or may not be counts (head the column count, or else rename it)"
        raise head.error(0, column, f'the numbers under "{header[column]}" {problem}')
    return None


def counts(body: Grid, column: int | None) -> list[float]:
    """The count of each row, which is 1 if no row has any."""
    if column is None or not body.codes[:, column].any():
        return [1.0] * len(body)
    cells = body.column(column)
    if "" in cells and any(map(numbers.looks_numeric, cells)):
        raise body.error(cells.index(""), column, "this count is blank (write 0, 1 or more)")
    stated: list[float] = numbers.frequencies(body.select([column])).tolist()
    return stated
