"""What the two clients share: their settings, and how an operation becomes a method."""

from collections.abc import Callable, Coroutine
from copy import copy
from functools import partial, wraps
from types import ModuleType
from typing import Any, Generic, ParamSpec, Protocol, Self, TypeVar, overload

from otsolve.runtime.arguments import checked
from otsolve.runtime.errors import require
from otsolve.runtime.stream import Stream
from otsolve_client.async_stream import AsyncStream
from otsolve_client.connection import Connection
from otsolve_client.exchanges import Batch, Single
from otsolve_proto.credentials import FilePath

P = ParamSpec("P")
T = TypeVar("T")
Item = TypeVar("Item")

_LONGEST_TIMEOUT = 1e8
"""Seconds. Much more would overflow gRPC's clock, and expire at once."""


class Base:
    """A channel to one server or to several replicas."""

    _library: ModuleType

    @checked
    def __init__(
        self,
        address: str | None = None,
        *,
        timeout: float | None = None,
        token: str | None = None,
        ca: FilePath | None = None,
        certificate: FilePath | None = None,
        key: FilePath | None = None,
    ) -> None:
        """Prepare to connect. What is not given comes from the variable in brackets.

        Args:
            address: ``HOST:PORT``, or several with commas between (``OTSOLVE_SERVER``).
            timeout: Seconds allowed for each call. The default is the server's.
            token: The server's token (``OTSOLVE_TOKEN_FILE`` or ``OTSOLVE_TOKEN``).
            ca: The authority behind the server's certificate, if private (``OTSOLVE_CA``).
            certificate: This client's certificate, if the server asks (``OTSOLVE_CERT``).
            key: Its private key (``OTSOLVE_KEY``).
        """
        self._timeout = _seconds(timeout)
        self._connection = Connection.of(address, token, ca, certificate, key)
        self._channel = self._connection.open(self._library)

    @checked
    def within(self, timeout: float | None) -> Self:
        """This client with another timeout, as in ``client.within(5).count(data)``."""
        other = copy(self)
        other._timeout = _seconds(timeout)
        return other

    def _start(self, exchange: Single | Batch) -> Any:
        make = self._channel.unary_stream if exchange.is_streamed else self._channel.unary_unary
        stub = make(exchange.path)
        return stub(exchange.request, timeout=self._timeout, metadata=self._connection.metadata)


class _Blocking(Protocol):
    def __enter__(self) -> Any: ...


class _Awaited(Protocol):
    async def __aenter__(self) -> Any: ...


class Method(Generic[P, T]):
    """A library function as a method of either client, with its own parameters and result.

    ``find`` gives the function, whose module is thus loaded only if the method is used.
    """

    def __init__(self, find: Callable[[], Callable[P, T]]) -> None:
        self._find = find

    @overload
    def __get__(self, client: _Blocking | None, owner: type) -> Callable[P, T]: ...
    @overload
    def __get__(
        self: "Method[P, Stream[Item]]", client: _Awaited, owner: type
    ) -> Callable[P, Coroutine[Any, Any, AsyncStream[Item]]]: ...
    @overload
    def __get__(self, client: _Awaited, owner: type) -> Callable[P, Coroutine[Any, Any, T]]: ...
    def __get__(self, client: Any, owner: type) -> Any:
        function: Callable[..., Any] = self._find()
        if client is None:
            return function
        return wraps(function)(lambda *args, **kw: client._call(partial(function, *args, **kw)))


def _seconds(timeout: float | None) -> float | None:
    require(timeout is None or timeout > 0, "timeout", "a positive number of seconds")
    return timeout and min(timeout, _LONGEST_TIMEOUT)
