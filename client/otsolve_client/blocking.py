"""The client for ordinary code."""

from collections.abc import Generator, Iterable
from functools import partial
from itertools import chain
from typing import Any, Self, TypeVar

import grpc

from otsolve.runtime.errors import OtsolveError
from otsolve.runtime.stream import Gather, Stream
from otsolve_client.exchanges import Batch, Single, gather_for, stream_of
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
        [result] = self._results(Single(call))
        return result

    def _stream(self, call: partial[Stream[T]]) -> Stream[T]:
        return _RemoteStream(self._results(Single(call)), gather_for(call))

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
    """Waits for the first page, so that a bad request is refused at once, as by the library."""

    def __init__(self, pages: Generator[Any, None, None], gather: Gather[T] | None) -> None:
        super().__init__(stream_of(chain([next(pages)], pages)), gather)
        self._pages = pages

    def close(self) -> None:
        super().close()
        self._pages.close()
