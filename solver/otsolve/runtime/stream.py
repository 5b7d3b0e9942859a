"""A list of results that arrives piece by piece and says whether it was whole."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Self, TypeVar

from otsolve.model.results.outcome import Result
from otsolve.runtime.errors import require
from otsolve.runtime.limits import limits

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Gather = Callable[[tuple[T, ...], bool], Result]
"""Makes one result of some items, given whether they are all."""

_SHOWN = 10_000
"""How much of a stream a notebook reads to summarise it."""


class Stream(Iterator[T]):
    """An iterator whose ``complete`` turns true once it has given every result that exists.

    It wraps a generator that yields the results and returns whether those were all.

    >>> stream = Stream.of("abc", limit=2)
    >>> list(stream), stream.complete
    (['a', 'b'], False)
    """

    def __init__(self, source: Generator[T, None, bool], gather: Gather[T] | None = None) -> None:
        self.complete = False
        self.gather = gather
        self._source = source
        self._seen: deque[T] = deque()

    @classmethod
    def of(
        cls, items: Iterable[T], limit: int | None = None, gather: Gather[T] | None = None
    ) -> Self:
        """Stream ``items``, stopping at ``limit`` or at the limit on results."""
        require(limit is None or limit >= 0, "limit", "zero or more")
        most = limits().results
        return cls(_at_most(items, most if limit is None else min(limit, most)), gather)

    def collect(self) -> Result:
        """The rest of the stream as one result, such as a ``Typology``."""
        if self.gather is None:
            raise TypeError("this stream has no result of its own (use list)")
        return self.gather(tuple(self), self.complete)

    def to_pandas(self) -> "pd.DataFrame":
        """The rest of the stream as a table."""
        return self.collect().to_pandas()

    def _repr_html_(self) -> str | None:
        if self.gather is None:
            return None
        shown = tuple(islice(self, _SHOWN))
        self._seen.extendleft(reversed(shown))  # looking uses nothing up
        return self.gather(shown, self.complete)._repr_html_()

    def __next__(self) -> T:
        if self._seen:
            return self._seen.popleft()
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
