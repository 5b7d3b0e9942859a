"""Folding a wide table into panels that stand one below another."""

from collections.abc import Sequence


def panels(widths: Sequence[float], labels: int, room: float) -> list[list[int]]:
    """The columns of each panel. Every panel starts with the first ``labels`` columns.

    >>> panels([2, 4, 4, 4], labels=1, room=10)
    [[0, 1, 2], [0, 3]]
    """
    repeated = list(range(min(labels, len(widths))))
    # Labels that fill most of the line would otherwise leave a panel for every column.
    free = max(room - sum(widths[:labels]), room / 3)
    found, used = [repeated.copy()], 0.0
    for column in range(labels, len(widths)):
        if used and used + widths[column] > free:
            found.append(repeated.copy())
            used = 0
        found[-1].append(column)
        used += widths[column]
    return found
