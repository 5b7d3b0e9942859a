"""A list of results that arrives piece by piece, can be read again, and says if it was whole."""

import math
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

from otsolve.runtime.errors import InputError, LimitError, require
from otsolve.runtime.limits import limits

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
Gather = Callable[[tuple[T, ...], bool], Any]
"""Makes one result of some items, given whether they are all."""

_KEPT_BYTES = 20_000_000
"""How much of a stream is kept for another reading, by the size of its first item when pickled."""
_SHOWN = 10_000
"""The most items that are read to display a stream."""


class Replay(Generic[T]):
    """What a stream remembers of the items that it has drawn from its source.

    Each reading starts at the first item. Only so many are kept, so that a list of any length
    can be read once in constant memory. A reading that cannot be given its next item raises an
    error: it never skips one, and never ends early.
    """

    def __init__(self, gather: Gather[T] | None) -> None:
        self.complete = False
        self.gather = gather
        self._kept: list[T] = []
        self._room: float | None = None
        self._drawn = 0
        self._ended = False
        self._failure: Exception | None = None
        self._next = 0

    def __getattr__(self, name: str) -> Any:
        """What the collected result knows before the first item, such as its ``engine``."""
        gather = vars(self).get("gather")
        heading = vars(gather((), False)) if gather else {}
        if heading.get(name, ()) == ():
            raise AttributeError(f'a stream has no "{name}" (collect() gives the whole result)')
        return heading[name]

    def _must_draw(self, position: int) -> bool:
        """Whether an item that is not kept has to come from the source, or else is past the end."""
        if position < self._drawn:
            raise LimitError(
                "this stream has been read, and was not kept whole (ask for it again, and call "
                "collect() first to use a long one more than once)"
            )
        if self._failure and not self._ended:
            raise self._failure
        return not self._ended

    def _note(self, item: T) -> None:
        if self._room is None:
            self._room = _KEPT_BYTES // len(pickle.dumps(item)) + 1
        if self._drawn == len(self._kept) < self._room:
            self._kept.append(item)
        self._drawn += 1

    def _stop(self, cause: BaseException | None = None) -> None:
        """Remember why the source gives no more, for every later reading."""
        stopped = InputError("this stream was stopped before its end (ask for it again)")
        self._failure = self._failure or (cause if isinstance(cause, Exception) else stopped)

    def _keep_all(self) -> Gather[T]:
        if self.gather is None:
            raise TypeError("this stream has no result of its own (use list)")
        self._room = math.inf
        return self.gather


class Stream(Replay[T], Iterator[T]):
    """Results that are found as they are read. ``complete`` turns true once all have been.

    Every loop, ``collect`` and ``to_pandas`` starts at the first. ``next`` has a place of its own.
    It wraps a generator that yields the results and returns whether those were all.

    >>> stream = Stream.of("abc", limit=2)
    >>> next(stream), list(stream), list(stream), stream.complete
    ('a', ['a', 'b'], ['a', 'b'], False)
    """

    def __init__(self, source: Generator[T, None, bool], gather: Gather[T] | None = None) -> None:
        super().__init__(gather)
        self._source = source

    @classmethod
    def of(
        cls, items: Iterable[T], limit: int | None = None, gather: Gather[T] | None = None
    ) -> Self:
        """Stream ``items``, stopping at ``limit`` or at the limit on results."""
        require(limit is None or limit >= 0, "limit", "zero or more")
        most = limits().results
        return cls(_at_most(items, most if limit is None else min(limit, most)), gather)

    def __iter__(self) -> Iterator[T]:
        return self._from(0)

    def __next__(self) -> T:
        item = next(self._from(self._next))
        self._next += 1
        return item

    def __bool__(self) -> bool:
        return bool(self._drawn) or any(True for _ in self)

    def once(self) -> Iterator[T]:
        """The items, for a reader that will not come back, so that no more are kept."""
        self._room = 0
        return iter(self)

    def collect(self) -> Any:
        """The whole stream as one result, such as a ``Typology``."""
        gather = self._keep_all()
        return gather(tuple(self), self.complete)

    def to_pandas(self) -> "pd.DataFrame":
        """The whole stream as a table."""
        table: pd.DataFrame = self.collect().to_pandas()
        return table

    def __str__(self) -> str:
        return str(self._beginning(self.gather)) if self.gather else repr(self)

    def _repr_html_(self) -> str | None:
        return self._beginning(self.gather)._repr_html_() if self.gather else None

    def close(self) -> None:
        """Stop the work behind the stream."""
        self._stop()
        self._source.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _from(self, position: int) -> Iterator[T]:
        """The items from a position on: those that are kept, and then new ones."""
        while position < len(self._kept) or self._must_draw(position):
            if position < len(self._kept):
                item = self._kept[position]
            else:
                try:
                    self._note(item := next(self._source))
                except StopIteration as end:
                    self._ended, self.complete = True, bool(end.value)
                    return
                except BaseException as error:
                    self._stop(error)
                    raise
            yield item
            position += 1

    def _beginning(self, gather: Gather[T]) -> Any:
        """A result of no more items than are kept, so that looking uses nothing up."""
        shown: list[T] = []
        for item in self:
            shown.append(item)
            if len(shown) in (_SHOWN, self._room):
                return gather(tuple(shown), False)
        return gather(tuple(shown), self.complete)


def _at_most(items: Iterable[T], limit: int) -> Generator[T, None, bool]:
    for given, item in enumerate(items):
        if given == limit:
            return False
        yield item
    return True
