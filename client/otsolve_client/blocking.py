"""The client for ordinary code."""

from collections.abc import Generator, Iterable
from functools import partial
from itertools import chain
from typing import Any, Self, TypeVar

import grpc

from otsolve.runtime.errors import OtsolveError
from otsolve.runtime.stream import Gather, Stream
from otsolve_client.exchanges import Batch, Single, stream_of
from otsolve_client.methods import Methods

T = TypeVar("T")


class Client(Methods):
    """The library's operations, run on a server. Threads may share one client.

    Each method takes, returns and raises what the function of the same name does::

        with Client("127.0.0.1:50051", timeout=60) as client:
            print(client.check(otsolve.read("examples/cv.txt")).ranking)
    """

    _library = grpc

    def batch(self, calls: Iterable[partial[T]]) -> list[T | OtsolveError]:
        """The result or error of each of many calls, such as ``partial(otsolve.check, data)``."""
        batch = Batch(calls)
        return batch.merge(list(self._results(batch)))

    def close(self) -> None:
        """Hang up, which cancels any call in progress."""
        self._channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _call(self, call: partial[T]) -> Any:
        single = Single(call)
        responses = self._results(single)
        if single.operation.method.server_streaming:
            # Waiting for the first page refuses a bad request at once, as the library does.
            first = next(responses)
            return _RemoteStream(first, responses, single.operation.gather(first))
        [result] = responses
        return result

    def _results(self, exchange: Single | Batch) -> Generator[Any, None, None]:
        try:
            started = self._start(exchange)
            if not exchange.is_streamed:
                yield from exchange.read(started)
                return
            try:
                for response in started:
                    yield from exchange.read(response)
            finally:
                started.cancel()
        except grpc.RpcError as error:
            raise self._connection.explain(error) from None


class _RemoteStream(Stream[T]):
    """A stream that cancels its call when it is closed, even if it was never read."""

    def __init__(
        self, first: Any, pages: Generator[Any, None, None], gather: Gather[T] | None
    ) -> None:
        super().__init__(stream_of(chain([first], pages)), gather)
        self._pages = pages

    def close(self) -> None:
        super().close()
        self._pages.close()
