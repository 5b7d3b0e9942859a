"""What the rows at the top of a table say: the role of each column, and the constraints."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.numbers import looks_numeric
from otsolve.formats.text import naming
from otsolve.model.constraints import Constraints
from otsolve.runtime.limits import enforce

TOP = 50  # a header is looked for in this many rows

Role = Literal["input", "output", "hidden", "frequency"]

_ROLES: dict[Role, re.Pattern[str]] = {
    "input": re.compile(r"(input|ur|uf|underlying)s?( ?(form|representation)s?)?"),
    "output": re.compile(r"(output|sr|cand|candidate|overt|surface)s?( ?(form|representation)s?)?"),
    "hidden": re.compile(r"hr|hidden( ?(structure|form|representation)s?)?"),
    "frequency": re.compile(
        r"((obs|observed|token|raw) ?)?(freqs?|frequenc(y|ies)|counts?|prob|probabilit(y|ies))"
    ),
}
# Words that could as well name a constraint, and so count only straight after the labels.
_LIKELY_FREQUENCY = re.compile(
    r".*\b(freq|frequency|counts?|probability|proportions?|percent(age)?s?|observed|attested"
    r"|observations|occurrences|tokens)\b.*"
    r"|obs|opt|optimal|optimum|winners?|wins|p|n|%|☞"
)
_LIKELY_CONSTRAINT = re.compile(r"\*|\w-\w")  # *Low-Freq, Count-Mora
_MARKEDNESS, _FAITHFULNESS = {"m", "markedness"}, {"f", "faithfulness"}
_CUT_OPEN, _CUT_CLOSED = re.compile(r"\w ?\([^()]+$"), re.compile(r"[^()]+\)")  # Align(Ft,L)
_NUMBERED = re.compile(r"([0-9]{1,6}):(.+)", re.DOTALL)


def word(text: str) -> str:
    """A header word with its case, punctuation and spacing evened out."""
    return " ".join(re.split(r"[\s_.:?-]+", text.casefold())).strip()


@lru_cache(1 << 10)  # the search for a header asks about every cell of many rows
def role_of(text: str) -> Role | None:
    """The role that a header word names wherever it stands."""
    return next((role for role, words in _ROLES.items() if words.fullmatch(word(text))), None)


def roles(header: Sequence[str]) -> dict[Role, int]:
    """The first column whose header word names each role.

    >>> roles(["UR", "Surface form", "Onset", "FREQ."])
    {'input': 0, 'output': 1, 'frequency': 3}
    """
    found: dict[Role, int] = {}
    for column, role in enumerate(map(role_of, header)):
        if role:
            found.setdefault(role, column)
    after = max(found.get("input", 0), found.get("output", 1)) + 1
    after += found.get("hidden") == after
    name = header[after] if after < len(header) else ""
    if _LIKELY_FREQUENCY.fullmatch(word(name)) and not _LIKELY_CONSTRAINT.search(name):
        found.setdefault("frequency", after)
    return found


def find_worded(grid: Grid) -> int | None:
    """The row that has words for an input and an output column, if there is one."""
    for row in range(min(len(grid), TOP)):
        cells = grid.row(row)
        if {"input", "output"} <= roles(cells).keys():
            counts = sum(map(looks_numeric, cells))  # a candidate may be called "output" too
            if not row or not counts or counts < sum(map(bool, cells)) - 2:
                return row
    return None


def numbered(names: Sequence[str]) -> list[int]:
    """The columns headed as OTWorkplace numbers its constraints, ``1:Onset``, in any order."""
    found = {c: int(m[1]) for c, name in enumerate(names) if (m := _NUMBERED.fullmatch(name))}
    return list(found) if sorted(found.values()) == list(range(1, len(found) + 1)) else []


def read_constraints(head: Grid, body: Grid, columns: list[int]) -> Constraints:
    """The constraints from a row of names and any rows of abbreviations and classes under it."""
    enforce("constraints", len(columns), head.source)
    require_names(head, body, columns)
    head = head.select(columns)
    names, *others = ([one_line(text) for text in head.row(row)] for row in range(len(head)))
    for column, name in enumerate(names):
        if _CUT_OPEN.search(name) and any(map(_CUT_CLOSED.fullmatch, names[column + 1 :])):
            problem = f'"{name}" is a name that a comma has cut (put quotation marks around it)'
            raise head.error(0, column, problem)
    if len(numbered(names)) == len(names):
        names = [name.partition(":")[2].strip() for name in names]
    abbreviations: list[str] = []
    classes: dict[str, str] = {}
    for row, cells in enumerate(others, 1):
        if not abbreviations and (classes or not _declares(cells)):
            abbreviations = [short or name for short, name in zip(cells, names, strict=True)]
        else:
            classes = _classes(head.take([row]), names)
    with naming(head.place(0)):
        return Constraints(
            tuple(names),
            tuple(abbreviations),
            markedness=tuple(name for name, kind in classes.items() if kind in _MARKEDNESS),
            faithfulness=tuple(name for name, kind in classes.items() if kind in _FAITHFULNESS),
        )


def is_subheader(cells: Sequence[str]) -> bool:
    """Whether a row's cells in the constraint columns are names and not counts."""
    return any(cell and not looks_numeric(cell) for cell in cells)


def one_line(name: str) -> str:
    """A constraint's name without the line breaks that made it fit its column."""
    return " ".join(line.strip() for line in name.strip().split("\n"))


def without_repeats(body: Grid, head: Grid, columns: Sequence[int]) -> Grid:
    """The body without the copies of its header that stand over each tableau in some files."""
    copies = np.zeros(len(body), np.bool_)
    for names in head.codes[:, columns]:
        if is_subheader(head.lookup(names)):  # and so no candidate could have these cells
            suspects = np.flatnonzero(body.codes[:, columns[0]] == names[0])
            copies[suspects] |= (body.codes[suspects][:, columns] == names).all(axis=1)
    return body.take(~copies) if copies.any() else body


def require_names(head: Grid, body: Grid, columns: list[int]) -> None:
    """Refuse columns that have no name, or the same one."""
    names, first = head.row(0), dict[str, int]()
    for column in columns:
        if not (name := names[column]):
            for row in np.flatnonzero(body.codes[:, column])[:1]:
                problem = "stands in a column with no name (name the column, or remove the cell)"
                raise body.error(row, column, f'"{body.row(row)[column]}" {problem}')
            raise head.error(0, column, "this column has no name (name it or remove it)")
        if first.setdefault(name, column) != column:
            other = head.columns[first[name]]
            raise head.error(0, column, f'column {other} is called "{name}" too (rename one)')


def require_headings(body: Grid, header: Sequence[str], first: int) -> None:
    """Refuse a cell under no heading, from column ``first`` on: a separator has split its row."""
    for column in range(first, body.width):
        if not header[column] and (filled := np.flatnonzero(body.codes[:, column])).size:
            cure = f"take {'spaces' if body.spaced else 'stray separators'} out of the row"
            problem = f"this cell is under no heading (name the column, or {cure})"
            raise body.error(filled[0], column, problem)


def _declares(cells: list[str]) -> bool:
    """Whether a row gives classes. A lone M and a lone F could as well be abbreviations."""
    words = sorted(cell.casefold() for cell in cells)
    if not set(words) <= {"", *_MARKEDNESS, *_FAITHFULNESS}:
        return False
    return words not in (["f", "m"], ["f"], ["m"])


def _classes(row: Grid, names: list[str]) -> dict[str, str]:
    classes = [cell.casefold() for cell in row.row(0)]
    for column, kind in enumerate(classes):
        if kind not in {"", *_MARKEDNESS, *_FAITHFULNESS}:
            problem = "is not a class (use M for markedness, F for faithfulness, or a blank)"
            raise row.error(0, column, f'"{row.row(0)[column]}" {problem}')
    return dict(zip(names, classes, strict=True))
