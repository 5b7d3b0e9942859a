"""Tableaux as data: in the file's order, with what was observed and no grammar applied."""

from collections.abc import Mapping, Sequence

import numpy as np

from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Tableaux
from otsolve.render.describe import view
from otsolve.render.document import (
    HAND,
    Cell,
    ConstraintName,
    Document,
    Lazy,
    Paragraph,
    Series,
    Table,
    data_table,
)
from otsolve.render.views.marks import countable, marks, violations_of
from otsolve.render.views.wording import counted, some_of

_LONGEST_HEADER = 60


@view
def _(tableaux: Tableaux) -> Document:
    forms = tableaux.forms
    size = (
        f"{counted(len(tableaux), 'tableau', 'tableaux')} with "
        f"{counted(len(tableaux.outputs), 'candidate')} and "
        f"{counted(len(tableaux.constraints), 'constraint')}."
    )
    # A hand would hide a frequency, or point to a parse that may not be the one that wins.
    hands = np.isin(forms.frequencies, (0, 1)).all() and len(forms) == len(tableaux.outputs)
    if not forms.frequencies.any():
        hands, size = True, f"{size} No output is observed."
    elif hands:
        size += f" {HAND} marks an observed output."
    each = Lazy(range(len(tableaux)), lambda tableau: _tableau(tableaux, tableau, bool(hands)))
    return Document(
        "Tableaux",
        [
            Paragraph(size),
            *declarations(tableaux.constraints),
            Series(each, "tableaux"),
            candidate_data(tableaux, {}),
        ],
    )


def declarations(constraints: Constraints) -> list[Paragraph]:
    """The a priori rankings, if there are any."""
    given = list(map(str, constraints.a_priori))
    return [Paragraph(f"A priori: {some_of(given)}.")] if given else []


def column_heads(constraints: Constraints, columns: Sequence[int]) -> Sequence[str]:
    """Full names, unless they crowd a tableau and have abbreviations that tell them apart."""
    crowded = sum(len(constraints.names[column]) for column in columns) > _LONGEST_HEADER
    distinct = len(set(filter(None, constraints.abbreviations))) == len(constraints)
    names = constraints.abbreviations if crowded and distinct else constraints.names
    return [ConstraintName(names[column]) for column in columns]


def candidate_data(tableaux: Tableaux, more: Mapping[str, Sequence[Cell]]) -> Table:
    """A row for each candidate, with ``more`` columns, for a spreadsheet or a frame."""
    columns: dict[str, Sequence[Cell]] = {
        "input": Lazy(
            range(len(tableaux.outputs)), lambda c: tableaux.inputs[tableaux.tableau_of[c]]
        ),
        "output": tableaux.outputs,
        **({"hidden": tableaux.hidden} if tableaux.hidden else {}),
        "frequency": tableaux.frequencies.tolist(),
        **more,
    }

    def row(candidate: int) -> list[Cell]:
        labels = (column[candidate] for column in columns.values())
        return [*labels, *tableaux.dense[candidate].tolist()]

    rows = Lazy(range(len(tableaux.outputs)), row)
    return data_table([*columns, *tableaux.constraints], rows)


def _tableau(tableaux: Tableaux, tableau: int, hands: bool) -> Table:
    span, forms = tableaux.spans[tableau], tableaux.forms
    violations = violations_of(tableaux, tableau)
    asterisks = countable(violations)

    def row(candidate: int) -> list[Cell]:
        frequency = float(forms.frequencies[forms.of[candidate]])
        cells = map(marks, violations[candidate - span.start].tolist(), asterisks)
        if hands:
            return [HAND if frequency else "", tableaux.label(candidate), *cells]
        first = forms.first[forms.of[candidate]] == candidate
        return [tableaux.label(candidate), frequency if first else None, *cells]

    name = tableaux.inputs[tableau]
    heads = column_heads(tableaux.constraints, range(len(tableaux.constraints)))
    header = [*(["", name] if hands else [name, "observed"]), *heads]
    return Table(header, Lazy(span, row), labels=2, ruled=True, candidates=hands)
