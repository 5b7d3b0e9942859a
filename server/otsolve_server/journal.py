"""One line of JSON for each call, and metrics if asked for. Neither holds any user data."""

import json
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from otsolve.runtime.errors import InputError
from otsolve_proto.address import Address


@dataclass
class CallRecord:
    """What is recorded of a call. ``fault`` says what went wrong with the server itself."""

    method: str
    code: str = "OK"
    request_bytes: int = 0
    response_bytes: int = 0
    fault: str | None = None
    began: float = field(default_factory=time.monotonic)


def log(event: str, **facts: object) -> None:
    """Write a line to standard error."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    known = {name: fact for name, fact in facts.items() if fact is not None}
    with suppress(OSError):  # a full disk or a closed pipe is no reason to fail a call
        sys.stderr.write(json.dumps({"time": now, "event": event} | known) + "\n")


class Journal:
    """Where finished calls are recorded."""

    def __init__(self) -> None:
        self._measure: Callable[[CallRecord, float], None] | None = None

    def record(self, call: CallRecord) -> None:
        """Log a call that has just ended."""
        seconds = time.monotonic() - call.began
        log("call", **vars(call) | {"began": None, "seconds": round(seconds, 6)})
        if self._measure:
            self._measure(call, seconds)

    def publish(
        self, address: Address, calls: Callable[[], int], workers: Callable[[], int]
    ) -> Address:
        """Serve Prometheus metrics over HTTP, and return the address that was taken."""
        try:
            from prometheus_client import Counter, Gauge, Histogram, start_http_server
        except ImportError:
            raise InputError("--metrics needs a package (pip install prometheus-client)") from None

        ended = Counter("otsolve_calls", "Calls that have ended.", ["method", "code"])
        lengths = Histogram(
            "otsolve_call_seconds",
            "Time from request to last response.",
            ["method"],
            buckets=[0.001, 0.01, 0.1, 1, 10, 100, 1000],
        )
        Gauge("otsolve_calls_in_progress", "Calls running or waiting.").set_function(calls)
        Gauge("otsolve_worker_processes", "Worker processes.").set_function(workers)

        def measure(call: CallRecord, seconds: float) -> None:
            ended.labels(call.method, call.code).inc()
            lengths.labels(call.method).observe(seconds)

        self._measure = measure
        try:
            server, _ = start_http_server(address.port, address.host)
        except OSError as error:
            raise InputError(f"cannot serve metrics on {address}: {error.strerror}") from None
        return Address(address.host, server.server_port)
