"""A long list of small records, kept as arrays, since a million objects take a second to build."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, overload

from numpy.typing import NDArray

from otsolve.model.arrays import Ints

Row = TypeVar("Row")
Column = NDArray[Any] | tuple[Sequence[str], Ints]
"""Numbers, or some labels with an index into them for each row."""


class Columns(Sequence[Row]):
    """Reads, prints and compares as the tuple of ``row(*values)`` for each row.

    >>> import numpy as np
    >>> Columns("{} {}".format, (["ta", "tak"], np.array([1, 0])), np.array([0.75, 0.25]))
    ('tak 0.75', 'ta 0.25')
    """

    def __init__(self, row: Callable[..., Row], *columns: Column) -> None:
        self._row, self.columns = row, columns

    def __len__(self) -> int:
        first = self.columns[0]
        return len(first[1] if isinstance(first, tuple) else first)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[Row, ...]: ...
    def __getitem__(self, index: int | slice) -> Row | tuple[Row, ...]:
        if isinstance(index, slice):
            return tuple(self._rows(index))
        number = range(len(self))[index]
        return next(self._rows(slice(number, number + 1)))

    def __iter__(self) -> Iterator[Row]:
        return self._rows(slice(None))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Columns | tuple) and tuple(self) == tuple(other)

    def __repr__(self) -> str:
        return repr(tuple(self))

    def values(self) -> list[Iterable[object]]:
        """What each column holds, row by row, as Python's own numbers and strings."""
        return [_values(column, slice(None)) for column in self.columns]

    def _rows(self, rows: slice) -> Iterator[Row]:
        return map(self._row, *(_values(column, rows) for column in self.columns))


def _values(column: Column, rows: slice) -> Iterable[object]:
    if isinstance(column, tuple):
        labels, indices = column
        return map(labels.__getitem__, indices[rows].tolist())
    numbers: list[object] = column[rows].tolist()
    return numbers
