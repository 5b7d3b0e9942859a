"""A list of results that arrives piece by piece and says whether it was whole."""

from collections.abc import Generator, Iterable, Iterator
from typing import Self, TypeVar

from otsolve.model.errors import require
from otsolve.model.limits import limits

T = TypeVar("T")


class Stream(Iterator[T]):
    """An iterator whose ``complete`` turns true once it has given every result that exists.

    It wraps a generator that yields the results and returns whether those were all.

    >>> stream = Stream.of("abc", limit=2)
    >>> list(stream), stream.complete
    (['a', 'b'], False)
    """

    def __init__(self, source: Generator[T, None, bool]) -> None:
        self.complete = False
        self._source = source

    @classmethod
    def of(cls, items: Iterable[T], limit: int | None = None) -> Self:
        """Stream ``items``, stopping at ``limit`` or at the limit on results."""
        require(limit is None or limit >= 0, "limit", "zero or more")
        most = limits().results
        return cls(_at_most(items, most if limit is None else min(limit, most)))

    def __next__(self) -> T:
        try:
            return next(self._source)
        except StopIteration as end:
            self.complete = self.complete or bool(end.value)
            raise

    def close(self) -> None:
        """Stop the work behind the stream."""
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _at_most(items: Iterable[T], limit: int) -> Generator[T, None, bool]:
    for given, item in enumerate(items):
        if given == limit:
            return False
        yield item
    return True
