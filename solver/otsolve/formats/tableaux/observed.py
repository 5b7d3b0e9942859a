"""The column that says how often each candidate was observed."""

import numpy as np

from otsolve.formats.tableaux.contents import Contents
from otsolve.formats.tableaux.survey import Survey
from otsolve.formats.tables.headings import FREQUENCIES
from otsolve.formats.tables.marks import is_mark, split_mark
from otsolve.model.arrays import Bools


def marked_rows(survey: Survey) -> Bools:
    """The candidates that a mark, or a column such as ``winner``, points out."""
    outputs = survey.rows.column(survey.table.labels["output"])
    marked = np.array([bool(split_mark(text)[1]) for text in outputs])
    for column in survey:
        if column.points_out_winners:
            marked |= (column.values > 0) | np.array([is_mark(text) for text in column.cells])
    return marked


def frequency_column(survey: Survey, marked: Bools, computed: set[int]) -> Contents | None:
    """Of the columns that could be the frequencies, the one that says so most plainly."""
    columns = [column for column in survey if not _only_marks(survey, column)]
    table, placed = survey.table, survey.table.labels.get("frequency")
    usual = placed
    if table.worded:  # the usual place is straight after the labels and the marks
        after = max(table.labels["input"], table.labels["output"])
        marks = survey.unclear.keys() - {column.index for column in columns}
        rest = {*survey.neutral, *survey.unclear} - marks
        usual = min((index for index in rest if index > after), default=None)
    stated = [column for column in columns if column.index not in computed]
    found = [c for c in stated if c.index == placed or _could_be(c, usual, table.worded, marked)]
    if len(found) > 1 or marked.any():  # a word's own frequency says nothing of its winner
        varying = [column for column in found if not column.per_input or column.index == placed]
        found = varying if varying or marked.any() else found
    if not found:
        return None
    best = min(found, key=lambda column: (column.index != placed, _vagueness(column)))
    if best.fractional or best.is_distribution:  # counts say more than the shares made from them
        counts = (c for c in found if c.largest > 1 and not c.fractional and not c.headed("share"))
        return next((column for column in counts if column.proportional_to(best)), best)
    return best


def _vagueness(column: Contents) -> tuple[bool, bool, bool]:
    return column.headed("winner"), not column.heading, not column.headed("observed")


def _only_marks(survey: Survey, column: Contents) -> bool:
    if not column.has_marks:
        return False
    return all(map(is_mark, survey.table.body.select([column.index]).filled_texts()))


def _could_be(column: Contents, usual_index: int | None, worded: bool, marked: Bools) -> bool:
    usual = column.index == usual_index
    if column.headed("observed") or (usual and not column.heading and not column.has_words):
        return True
    if column.headed("winner"):
        return usual or column.largest > 1
    if not column.headed(*FREQUENCIES) or column.declared:
        return False
    if not column.like_violations:
        return usual or column.headed("count", "share", "frequency")
    if marked.any() and not _favours(column, marked):
        return False
    return usual or (worded and column.headed("frequency"))


def _favours(column: Contents, marked: Bools) -> bool:
    """Whether small numbers, which could as well be violations, go with the marked winners."""
    if not column.headed("count", "share", "frequency"):  # a phrase, such as "Syllable Count"
        return bool(np.array_equal(column.values > 0, marked))
    most = np.zeros(len(column.values))
    np.maximum.at(most, column.tableau, np.nan_to_num(column.values))
    return bool(np.all((column.values == most[column.tableau])[marked]))
