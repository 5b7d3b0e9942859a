"""Attested languages, from a table with a column ``language`` and one for each input."""

import re
from pathlib import Path

from otsolve.formats.files import read_table
from otsolve.formats.observation_table import parse_observations
from otsolve.formats.tables.grid import Grid, NoTableError
from otsolve.formats.tables.header import TOP, is_worded, one_line, require_headings
from otsolve.formats.tables.headings import word
from otsolve.formats.tables.notes import without_notes, without_repeats
from otsolve.model.observation import Observation
from otsolve.runtime.errors import InputError

_LANGUAGE = re.compile("languages?( name)?|dialects?")
_NOTES = re.compile("(note|comment|remark|source|reference)s?|family")
_UNKNOWN = re.compile(r"[-–—−?…\s]*|N/?A|n/a|NaN|#N/A")
_TIE = re.compile(r"\s+~\s+")


def read_attested(
    path: str | Path, *, sheet: str | None = None, encoding: str | None = None
) -> tuple[Observation, ...]:
    """The forms of some languages, each with the feature ``language``.

    The table has a row for each language and a column for each input, or else the columns
    ``language``, ``input`` and ``output``. A blank, a dash or a question mark is an unknown form,
    and ``a ~ b`` is two forms that both occur.

    >>> read_attested("examples/ngx-attested.csv")[0]
    Observation(input='σσ', output='ˈσσ', count=1.0, features={'language': 'Pintupi'})
    """
    return read_table(path, sheet, "attested", parse_attested, encoding=encoding)


def parse_attested(grid: Grid) -> tuple[Observation, ...]:
    """An observation for each form in the table."""
    top, named = _header(grid)
    head, body = grid.starting_at(top).parted(1)
    header = head.row(0)
    if is_worded(header):
        return tuple(_with_language(form, header[named], grid) for form in parse_observations(grid))
    body = without_notes(without_repeats(body, head, [named]))
    if not len(body):
        raise InputError(f"{body.source}: there are no languages under the header (add some)")
    # R and pandas number their rows in a first column with no name.
    others = [c for c in range(body.width) if c != named and (c or header[c])]
    require_headings(body.select(others), [header[column] for column in others], 0)
    inputs = [c for c in others if header[c] and not _NOTES.fullmatch(word(header[c]))]
    forms: list[Observation] = []
    for position, row in enumerate(body.rows.tolist()):
        cells = body.row(position)
        if not cells[named]:
            raise body.error(position, named, "this cell is blank (give the language a name)")
        own = [
            Observation(one_line(header[c]), form, features={"language": cells[named]}, row=row)
            for c in inputs
            if not _UNKNOWN.fullmatch(cells[c])
            for form in _TIE.split(cells[c])
        ]
        if not own:
            problem = "this language has no forms (give it one, or remove the row)"
            raise body.error(position, named, problem)
        forms += own
    return tuple(forms)


def _header(grid: Grid) -> tuple[int, int]:
    """The row and the column of the heading ``language``."""
    for row in range(min(len(grid), TOP)):
        cells = grid.row(row)
        for column, cell in enumerate(cells):
            if _LANGUAGE.fullmatch(word(cell)) and sum(map(bool, cells)) > 1:
                return row, column
    raise NoTableError(
        f"{grid.source}: the table has no header row (head one column language, and each of the "
        "others with an input)"
    )


def _with_language(form: Observation, heading: str, grid: Grid) -> Observation:
    if heading not in form.features:
        raise InputError(f"{grid.source}, {form}: the language is blank (give it a name)")
    language = {"language": form.features[heading]}
    return Observation(form.input, form.output, form.count, language, form.row)
