"""How often each row was heard, in a table of observations or of words."""

from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Grid
from otsolve.formats.tables.headings import headed, label_columns, word


def count_column(head: Grid, body: Grid) -> int | None:
    """The column of counts, wherever it stands. One that may or may not be that is refused."""
    header = head.row(0)
    named = headed(header, "frequency")
    for column in named[1:]:
        problem = f'"{header[column]}" is a second column of counts (remove or rename one)'
        raise head.error(0, column, problem)
    if named:
        return named[0]
    labels = label_columns(header)
    usual = max(labels.get("input", 0), labels.get("output", 1)) + 1  # straight after the labels
    usual += labels.get("hidden") == usual
    if usual in headed(header, "observed", "share", "phrase", "winner"):
        return usual

    def numeric(columns: list[int]) -> list[int]:
        return [c for c in columns if any(map(numbers.looks_numeric, body.column(c)))]

    praat = [column for column, name in enumerate(header) if word(name) == "weight"]
    for column in numeric([*headed(header, "count", "observed"), *praat]):
        return column
    for column in numeric(headed(header, "amount")):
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
