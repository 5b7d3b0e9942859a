"""The client for asyncio."""

from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from functools import partial
from typing import Any, Self, TypeVar

import grpc

from otsolve.runtime.errors import OtsolveError
from otsolve_client.async_stream import AsyncStream
from otsolve_client.exchanges import Batch, Single
from otsolve_client.methods import Methods

T = TypeVar("T")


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
        single = Single(call)
        responses = self._results(single)
        if single.operation.method.server_streaming:
            first = await anext(responses)
            return AsyncStream(first, responses, single.operation.gather(first))
        [result] = [result async for result in responses]
        return result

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
