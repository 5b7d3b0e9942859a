"""Observations from a table with the columns ``input``, ``output`` and perhaps ``count``."""

from otsolve.formats import numbers
from otsolve.formats.grid import Grid, NoTableError
from otsolve.formats.header import find_worded, require_names, roles, without_repeats, word
from otsolve.formats.notes import without_notes
from otsolve.model.errors import InputError
from otsolve.model.limits import enforce
from otsolve.model.observation import Observation


def parse_observations(grid: Grid) -> tuple[Observation, ...]:
    """One observation for each row. Every other named column is a feature.

    >>> rows = [["speaker", "input", "output"], ["A", "a", "ʔa"]]
    >>> parse_observations(Grid.of(rows, "example"))
    (Observation(input='a', output='ʔa', count=1.0, features={'speaker': 'A'}),)
    """
    if (top := find_worded(grid)) is None:
        raise NoTableError(
            f"{grid.source}: no header row was found (head the columns input, output and, "
            "if there is one, count)"
        )
    head, body = grid.starting_at(top).parted(1)
    header = head.row(0)
    columns = roles(header)
    columns.pop("hidden", None)
    if "frequency" not in columns and "weight" in (words := list(map(word, header))):
        columns["frequency"] = words.index("weight")  # as Praat calls it
    body = without_repeats(body, head, [columns["input"], columns["output"]])
    body = without_notes(body, columns["output"])
    enforce("candidates", len(body), body.source)
    if not len(body):
        raise InputError(f"{body.source}: there are no observations under the header (add some)")

    # R and pandas number their rows in a first column with no name.
    others = [c for c in range(head.width) if c not in columns.values() and (c or header[c])]
    require_names(head, body, others)
    features, values = [header[c] for c in others], list(map(body.column, others))
    noted = (
        {name: value for name, value in zip(features, row, strict=True) if value}
        for row in (zip(*values, strict=True) if values else [()] * len(body))
    )
    inputs, outputs = _labels(body, columns["input"]), _labels(body, columns["output"])
    counts = _counts(body, columns.get("frequency"))
    return tuple(map(Observation, inputs, outputs, counts, noted, body.rows.tolist()))


def _labels(body: Grid, column: int) -> list[str]:
    labels = body.column(column)
    if "" in labels:
        problem = "this cell is blank (give every row its input and output; ∅ is the empty form)"
        raise body.error(labels.index(""), column, problem)
    return labels


def _counts(body: Grid, column: int | None) -> list[float]:
    if column is None or not body.codes[:, column].any():
        return [1.0] * len(body)
    cells = body.column(column)
    if "" in cells and any(map(numbers.looks_numeric, cells)):
        raise body.error(cells.index(""), column, "this count is blank (write 0, 1 or more)")
    counts: list[float] = numbers.frequencies(body.select([column])).tolist()
    return counts
