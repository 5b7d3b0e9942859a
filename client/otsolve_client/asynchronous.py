"""The client for asyncio."""

from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from functools import partial
from typing import Any, Self, TypeVar

import grpc

from otsolve.runtime.errors import OtsolveError
from otsolve.runtime.stream import Stream
from otsolve_client.exchanges import Batch, Single
from otsolve_client.methods import Methods

T = TypeVar("T")


class AsyncStream(AsyncIterator[T]):
    """A ``Stream`` for ``async for``: ``complete`` turns true once it has given every result."""

    def __init__(self, first: Any, pages: AsyncGenerator[Any, None]) -> None:
        self.complete = False
        self._items: deque[T] = deque(first.items)
        self._ends_whole: bool = first.complete
        self._pages = pages

    async def __anext__(self) -> T:
        while not self._items:
            if (page := await anext(self._pages, None)) is None:
                self.complete = self._ends_whole
                raise StopAsyncIteration
            self._items.extend(page.items)
            self._ends_whole = page.complete
        return self._items.popleft()

    async def aclose(self) -> None:
        """Stop the work behind the stream."""
        self._ends_whole = self.complete
        self._items.clear()
        await self._pages.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


class AsyncClient(Methods):
    """``Client``, with every method awaited. Cancelling a task cancels its call.

    Like any asyncio channel, it belongs to the event loop in which it is made::

        async with AsyncClient("127.0.0.1:50051") as client:
            async with await client.rankings(data) as rankings:
                async for ranking in rankings:
                    print(ranking)
    """

    _library = grpc.aio

    async def batch(self, calls: Iterable[partial[T]]) -> list[T | OtsolveError]:
        """The result or error of each of many calls, such as ``partial(otsolve.check, data)``."""
        batch = Batch(calls)
        return batch.merge([answer async for answer in self._results(batch)])

    async def close(self) -> None:
        """Hang up, which cancels any call in progress."""
        await self._channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def _call(self, call: partial[T]) -> Any:
        [result] = [result async for result in self._results(Single(call))]
        return result

    async def _stream(self, call: partial[Stream[T]]) -> AsyncStream[T]:
        pages = self._results(Single(call))
        return AsyncStream(await anext(pages), pages)

    async def _results(self, exchange: Single | Batch) -> AsyncGenerator[Any, None]:
        started = self._start(exchange)
        try:
            async for response in started if exchange.is_streamed else _only(started):
                for result in exchange.read(response):
                    yield result
        except grpc.RpcError as error:
            raise self._connection.explain(error) from None
        finally:
            started.cancel()


async def _only(started: Any) -> AsyncIterator[bytes]:
    yield await started
