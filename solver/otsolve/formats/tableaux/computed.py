"""The columns that a spreadsheet works out: the harmony H, and then e^-H, Z, p and the like."""

from typing import Final

import numpy as np

from otsolve.formats.tableaux.contents import Contents
from otsolve.formats.tableaux.survey import Survey
from otsolve.model.arrays import Floats

_NEVER_COMPUTED: Final = "observed", "count", "winner", "input frequency", "remark"
_FIGURES: Final = "observed", "winner", "remark", "harmony", "total", "computed", "symbol"


def computed_columns(survey: Survey) -> set[int]:
    """The harmonies, the columns that are headed as computed, and the figures that follow them."""
    headed = {column.index for column in survey if column.headed("computed")}
    weighted = survey.has_weights or bool(headed)
    # A harmony with a name that is not known is looked for only at the end of the violations.
    last = survey.whole[-1:]
    last += [index for index in survey.neutral if last and index > last[0]][:1]
    found = headed | {
        column.index
        for column in survey
        if (column.headed("harmony", "total") or column.index in last)
        and (column.numeric and not column.declared)
        and _is_harmony(survey, column, weighted)
    }
    weights = np.flatnonzero(~np.isnan(survey.table.weights))
    start = min([*found, *weights[-1:]], default=len(survey.headings))
    # SoftStress has its figures first, and then nothing is known from a column's position.
    at_end = any(index < start for index in [*survey.neutral, *weights])
    for column in survey:
        if column.declared or column.has_marks or column.headed(*_NEVER_COMPUTED):
            continue
        follows, symbol = column.index > start, column.headed("symbol", "share", "total")
        if column.fractional:
            computed = column.headed("symbol") or (follows and (symbol or at_end))
        else:
            computed = follows and (at_end or weighted) and (symbol or not column.heading)
        if computed:
            found.add(column.index)
    return found


def refuse_weighted(survey: Survey, constraints: list[int]) -> None:
    """Refuse cells that are violations times weights, as in SoftStress's comparative files."""
    weighted = [index for index in constraints if abs(survey.table.weights[index]) > 0]
    cells = survey.values[:, weighted]
    counts = cells / survey.table.weights[weighted]
    if np.any(cells % 1 > 0) and np.allclose(counts, counts.round(), 0.01, 0.01):
        row, column = np.argwhere(cells % 1 > 0)[0]
        problem = "the cells are multiples of the weights (give the violations unweighted)"
        raise survey.rows.error(row, weighted[column], problem)


def _is_harmony(survey: Survey, column: Contents, weighted: bool) -> bool:
    """Whether a column is a weighted sum. ``weighted`` says that the sheet has such sums."""
    if column.headed("harmony"):
        figures = weighted and (column.fractional or not column.largest)
        if figures or survey.has_weights or column.heading == "ℋ":
            return True
    terms = _terms(survey, column)
    if not column.largest or len(terms) < (1 if column.headed("harmony") else 2):
        return False
    violations = survey.values[:, terms]
    stated = [survey.table.weights[terms], survey.table.weights_above[terms]]
    if column.headed("total"):
        stated.append(np.ones(len(terms)))
    if any(column.is_sum(violations, weights) for weights in stated):
        return True
    verdict = _by_fit(column, violations, weighted)
    if verdict is None:
        raise survey.ambiguous(column, "a harmony")
    return verdict


def _terms(survey: Survey, column: Contents) -> list[int]:
    """The columns of which this one could be the sum."""
    terms = set(survey.whole)
    if column.headed("harmony", "total"):
        terms.update(index for index in survey.neutral if index < column.index)
    for other in survey:  # constraints with names such as Parse and ID
        usual = other.index == survey.table.labels["output"] + 1
        figure = other.headed(*_FIGURES) or (usual and other.headed("count", "share"))
        label = other.per_input or (other.numbers_rows and other.values.all())
        marks = other.like_violations and not figure and not label
        if other.numeric and other.heading and (other.declared or marks):
            terms.add(other.index)
    return sorted(terms - {column.index, survey.table.labels.get("frequency")})


def _by_fit(column: Contents, violations: Floats, weighted: bool) -> bool | None:
    """Whether some weights make a column the harmony, or None if it is too close to call."""
    sums, marks = np.abs(column.values), np.abs(violations).sum(axis=1)
    named = column.headed("harmony")
    if not column.fractional:
        exceeds = np.all(sums >= marks) and np.any(sums > marks)
        if (column.largest == 1 and not weighted) or not (named or exceeds):
            return False
    weights = np.linalg.lstsq(violations, column.values)[0].astype(np.float64)
    fits = column.is_sum(violations, weights)
    # Any numbers are a weighted sum if there are no more different rows than constraints.
    rows = np.unique(violations[marks > 0], axis=0)
    telling = fits and len(rows) > (np.linalg.matrix_rank(rows) if rows.size else 0)
    several = np.count_nonzero(np.abs(weights) > 0.01) > 1
    if column.fractional:
        if named:
            return fits or None
        return bool(fits and several and (telling or weighted))

    # Whole numbers may well be violations. A harmony is 0 only where there are none.
    covers = np.array_equal(sums > 0, marks > 0)
    if not named:
        return None if covers and telling else False
    if (telling and covers) or (fits and weighted and (covers or telling)):
        return True
    one_signed = weights.min() > -0.01 or weights.max() < 0.01
    likely = (telling and several and one_signed) or (covers and fits) or np.all(sums >= marks)
    return None if likely else False
