"""Who may call: anyone on this machine by default, and from elsewhere only with TLS and proof."""

import hmac
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import grpc

from otsolve.runtime.errors import InputError
from otsolve_proto.address import Address
from otsolve_proto.credentials import read_file
from otsolve_proto.operations import SERVICE
from otsolve_server.journal import CallRecord, Journal


@dataclass(frozen=True)
class Security:
    """The server's certificate and key, the authority behind its clients', and its token."""

    certificate: Path | None = None
    key: Path | None = None
    client_ca: Path | None = None
    token: str | None = field(default=None, repr=False)

    def check(self, address: Address, metrics: Address | None = None) -> None:
        """Refuse to serve in a way that strangers could use or overhear."""
        if bool(self.certificate) != bool(self.key) or (self.client_ca and not self.key):
            raise InputError("TLS needs both --tls-cert and --tls-key")
        if not address.is_loopback and not (self.key and (self.token or self.client_ca)):
            raise InputError(
                f"{address} can be reached from other machines, so it needs TLS (--tls-cert and "
                "--tls-key) and either a token (--token-file or OTSOLVE_TOKEN) or --client-ca"
            )
        if metrics and not metrics.is_loopback:
            raise InputError("metrics have no TLS and no token, so --metrics must be on loopback")

    def credentials(self) -> grpc.ServerCredentials | None:
        """What gRPC needs for TLS, if that is on."""
        if not self.certificate or not self.key:
            return None
        pair = read_file(self.key), read_file(self.certificate)
        authority = read_file(self.client_ca) if self.client_ca else None
        try:  # gRPC would report a bad file only as a failure to bind
            trial = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            trial.load_cert_chain(self.certificate, self.key, password="")
            if self.client_ca:
                trial.load_verify_locations(self.client_ca)
        except ssl.SSLError:
            raise InputError(
                "the TLS files do not load (they must be PEM, and the key must be the "
                "certificate's own, with no password)"
            ) from None
        return grpc.ssl_server_credentials([pair], authority, require_client_auth=bool(authority))


class TokenGate(grpc.aio.ServerInterceptor):
    """Turns away a call without the token before reading its request. Health checks need none."""

    def __init__(self, token: str, journal: Journal) -> None:
        self._token, self._journal = token.encode(), journal

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        """The handler of the call, or one that refuses it."""
        service, _, method = handler_call_details.method.rpartition("/")
        given = dict(handler_call_details.invocation_metadata).get("authorization", "")
        scheme, _, token = str(given).partition(" ")
        matches = hmac.compare_digest(token.encode(errors="replace"), self._token)
        if (matches and scheme.lower() == "bearer") or service == "/grpc.health.v1.Health":
            return await continuation(handler_call_details)
        known = method if method in SERVICE.methods_by_name else "other"
        self._journal.record(CallRecord(known, "UNAUTHENTICATED"))
        return grpc.stream_stream_rpc_method_handler(_refuse)


async def _refuse(_: object, context: grpc.aio.ServicerContext[bytes, bytes]) -> None:
    await context.abort(
        grpc.StatusCode.UNAUTHENTICATED,
        'the token is missing or wrong (set OTSOLVE_TOKEN, or send "authorization: Bearer TOKEN")',
    )
