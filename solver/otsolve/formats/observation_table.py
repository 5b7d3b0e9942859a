"""Observations from a table with the columns ``input``, ``output`` and perhaps ``count``."""

from otsolve.formats import numbers
from otsolve.formats.grid import Grid
from otsolve.formats.header import find_worded, roles, without_repeats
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
        raise InputError(
            f"{grid.source}: no header row was found (head the columns input, output and, "
            "if there is one, count)"
        )
    head, body = grid.starting_at(top).parted(1)
    header = head.row(0)
    columns = roles(header)
    columns.pop("hidden", None)
    body = without_repeats(body, head, [columns["output"]])
    body = body.take(body.codes[:, 1:].any(axis=1) | (columns["output"] == 0))  # not captions
    enforce("candidates", len(body), body.source)
    if not len(body):
        raise InputError(f"{body.source}: there are no observations under the header (add some)")

    features = _feature_columns(head, set(columns.values()))
    values = [body.column(column) for column in features.values()]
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


def _feature_columns(head: Grid, taken: set[int]) -> dict[str, int]:
    features: dict[str, int] = {}
    for column, name in enumerate(head.row(0)):
        if column in taken or (not name and column < min(taken)):  # R and pandas number their rows
            continue
        if not name:
            raise head.error(0, column, "this column has no name (name it or remove it)")
        if features.setdefault(name, column) != column:
            raise head.error(0, column, f'two columns are called "{name}" (rename one)')
    return features
