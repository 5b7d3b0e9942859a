"""How a client reaches its servers: addresses, TLS, the token, retries and balancing."""

import json
import os
import re
import socket
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, Self

import grpc

from otsolve.runtime.errors import InputError, OtsolveError, ServerError
from otsolve_proto.address import DEFAULT, Address
from otsolve_proto.columns import ASKING
from otsolve_proto.credentials import FilePath, find_token, read_file
from otsolve_proto.operations import SERVICE
from otsolve_proto.status import DETAILS_KEY, Failure

_SERVICE_CONFIG = {
    "loadBalancingConfig": [{"round_robin": {}}],
    "methodConfig": [
        {
            "name": [{"service": SERVICE.full_name}],
            # Operations are pure, so one that may already have run can run again.
            "retryPolicy": {
                "retryableStatusCodes": ["UNAVAILABLE"],
                "maxAttempts": 5,
                "initialBackoff": "0.05s",
                "backoffMultiplier": 2,
                "maxBackoff": "1s",
            },
        }
    ],
}
_OPTIONS: dict[str, int | str] = {
    "grpc.service_config": json.dumps(_SERVICE_CONFIG),
    "grpc.service_config_disable_resolution": 1,
    "grpc.per_rpc_retry_buffer_size": 2**31 - 1,
    "grpc.max_receive_message_length": -1,  # the server has the limit
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 2000,
    "grpc.min_reconnect_backoff_ms": 5000,  # despite its name, the time allowed for connecting
    "grpc.keepalive_time_ms": 30_000,
    "grpc.http2.max_pings_without_data": 0,
}


@dataclass(frozen=True)
class Connection:
    """Everything that a channel is made from. Making this touches no network.

    >>> Connection.of("example.org:50051").is_encrypted
    True
    """

    addresses: tuple[Address, ...]
    token: str | None = field(repr=False)
    ca: FilePath | None
    certificate: FilePath | None
    key: FilePath | None

    @classmethod
    def of(
        cls,
        address: str | None = None,
        token: str | None = None,
        ca: FilePath | None = None,
        certificate: FilePath | None = None,
        key: FilePath | None = None,
    ) -> Self:
        """Take whatever is not given from the environment."""
        env = os.environ.get
        listed = re.sub("^(dns:///|ipv[46]:)", "", address or env("OTSOLVE_SERVER") or DEFAULT)
        certificate, key = certificate or env("OTSOLVE_CERT"), key or env("OTSOLVE_KEY")
        if bool(certificate) != bool(key):
            raise InputError("a client certificate needs its key (OTSOLVE_CERT and OTSOLVE_KEY)")
        addresses = tuple(map(Address.parse, listed.split(",")))
        return cls(addresses, find_token(token), ca or env("OTSOLVE_CA"), certificate, key)

    @property
    def is_local(self) -> bool:
        """Whether every server is on loopback."""
        return all(address.is_loopback for address in self.addresses)

    @property
    def is_encrypted(self) -> bool:
        """Beyond loopback there is always TLS, so neither token nor data can go in the clear."""
        return bool(self.ca or self.certificate) or not self.is_local

    @property
    def metadata(self) -> tuple[tuple[str, str], ...]:
        """What is sent with each call."""
        return (ASKING, ("authorization", f"Bearer {self.token}")) if self.token else (ASKING,)

    def open(self, library: ModuleType) -> Any:
        """A channel of ``grpc`` or of ``grpc.aio``."""
        options = dict(_OPTIONS)
        if self.is_local:
            options["grpc.enable_http_proxy"] = 0  # a proxy would carry the call off this machine
        if len(self.addresses) > 1:
            options["grpc.default_authority"] = str(self.addresses[0])
        if not self.is_encrypted:
            return library.insecure_channel(self._target(), list(options.items()))
        paths = self.ca, self.key, self.certificate
        credentials = grpc.ssl_channel_credentials(*(read_file(p) if p else None for p in paths))
        return library.secure_channel(self._target(), credentials, list(options.items()))

    def explain(self, error: Any) -> OtsolveError:
        """The library's exception for a ``grpc.RpcError``."""
        code, message = error.code(), error.details() or ""
        details = dict(tuple(error.trailing_metadata() or ())).get(DETAILS_KEY, b"")
        servers = ",".join(map(str, self.addresses))
        if code == grpc.StatusCode.UNAVAILABLE and not details:
            how = "with TLS" if self.is_encrypted else "without TLS"
            message = (
                f"cannot reach a server at {servers} {how} (is otsolve-server running there?): "
                f"{message.rpartition('last error: ')[2]}"
            )
        elif code == grpc.StatusCode.DEADLINE_EXCEEDED and not details:
            message = f"no answer from {servers} in the time allowed (allow more with --timeout)"
        elif code == grpc.StatusCode.RESOURCE_EXHAUSTED and not details:
            message += " (send less, or start the server with a larger --message-mb)"
        elif not details:
            message = f"{servers} answered {code.name}: {message}"
        return Failure.from_status(code.value[0], message, details).error()

    def _target(self) -> str:
        """One name is left for gRPC to look up. A list has to be of numbers of one family."""
        if len(self.addresses) == 1:
            return f"dns:///{self.addresses[0]}"
        six = any(":" in address.host for address in self.addresses)
        family, scheme = (socket.AF_INET6, "ipv6") if six else (socket.AF_INET, "ipv4")
        numeric = []
        for address in self.addresses:
            try:
                found = socket.getaddrinfo(address.host, None, family, flags=socket.AI_V4MAPPED)
            except (OSError, UnicodeError):
                raise ServerError(f"cannot find the server {address} (check its name)") from None
            numeric.append(str(Address(str(found[0][4][0]), address.port)))
        return f"{scheme}:{','.join(numeric)}"
