"""A stream of results for asyncio."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from itertools import count
from typing import Any, Self, TypeVar

from otsolve.runtime.stream import Gather, Replay

T = TypeVar("T")


class AsyncStream(Replay[T], AsyncIterator[T]):
    """A ``Stream`` for ``async for``. To print or save it, ``await`` its ``collect()`` first."""

    def __init__(
        self, first: Any, pages: AsyncGenerator[Any, None], gather: Gather[T] | None
    ) -> None:
        super().__init__(gather)
        self._arrived: deque[T] = deque(first.items)
        self._ends_whole: bool = first.complete
        self._pages = pages
        self._receiving = asyncio.Lock()

    async def __aiter__(self) -> AsyncIterator[T]:
        with suppress(StopAsyncIteration):
            for position in count():
                yield await self._item(position)

    async def __anext__(self) -> T:
        item = await self._item(self._next)
        self._next += 1
        return item

    async def collect(self) -> Any:
        """The whole stream as one result, such as a ``Typology``."""
        gather = self._keep_all()
        return gather(tuple([item async for item in self]), self.complete)

    async def aclose(self) -> None:
        """Stop the work behind the stream."""
        self._stop()
        await self._pages.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _item(self, position: int) -> T:
        while position >= len(self._kept):
            if not self._must_draw(position):
                raise StopAsyncIteration
            if self._arrived:
                self._note(item := self._arrived.popleft())
                return item
            async with self._receiving:
                if position == self._drawn and not (self._arrived or self._failure):
                    await self._receive()
        return self._kept[position]

    async def _receive(self) -> None:
        try:
            page = await anext(self._pages, None)
        except BaseException as error:
            self._stop(error)
            raise
        if page is None:
            self._ended, self.complete = True, self._ends_whole
        else:
            self._arrived.extend(page.items)
            self._ends_whole = page.complete
