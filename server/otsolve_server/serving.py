"""The life of the server: bind, warm up, serve, drain."""

import asyncio
import signal
import sys
from contextlib import closing

import click
import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from otsolve.runtime.errors import InputError
from otsolve_proto.address import Address
from otsolve_proto.operations import SERVICE
from otsolve_server.journal import Journal, log
from otsolve_server.scheduler import Scheduler
from otsolve_server.security import Security, TokenGate
from otsolve_server.servicer import Servicer
from otsolve_server.settings import MEGABYTE, Settings
from otsolve_server.workers import WorkerPool

_UNLIMITED = 2**31 - 1


async def serve(
    address: Address, settings: Settings, security: Security, metrics: Address | None
) -> None:
    """Serve until SIGTERM or Ctrl-C, and then finish the calls in progress."""
    security.check(address, metrics)
    journal, pool = Journal(), WorkerPool(settings)
    scheduler = Scheduler(settings, pool)
    server = grpc.aio.server(
        handlers=[Servicer(scheduler, journal).handlers()],
        interceptors=[TokenGate(security.token, journal)] if security.token else [],
        options=_options(settings),
    )
    checks = health.aio.HealthServicer()
    await checks.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    services = SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME
    reflection.enable_server_reflection(services, server)
    address = _bind(server, address, security.credentials())
    published = metrics and str(journal.publish(metrics, lambda: scheduler.calls, pool.__len__))
    with closing(pool):
        await pool.replenish()
        upkeep = asyncio.create_task(pool.keep_up())
        signals = _stop_signals()
        await server.start()
        log("started", address=str(address), workers=settings.workers, metrics=published)
        click.echo(f"otsolve-server is listening on {address}")
        await signals.get()
        await checks.enter_graceful_shutdown()
        log("draining", calls=scheduler.calls)
        drained, again = map(asyncio.ensure_future, (server.stop(settings.drain), signals.get()))
        await asyncio.wait([drained, again], return_when=asyncio.FIRST_COMPLETED)
        await server.stop(None)
        upkeep.cancel()
    log("stopped")


def _options(settings: Settings) -> list[tuple[str, int]]:
    return [
        ("grpc.so_reuseport", 0),  # or two servers would share a port in silence
        ("grpc.max_receive_message_length", settings.message_mb * MEGABYTE),
        # Or gRPC would cancel part of a burst, before the queue could answer or refuse it.
        ("grpc.server.max_pending_requests", _UNLIMITED),
        ("grpc.server.max_pending_requests_hard_limit", _UNLIMITED),
        ("grpc.server_max_unrequested_time_in_server", 3600),
        # Pings in both directions find a peer that has vanished in the middle of a long call.
        ("grpc.keepalive_time_ms", 60_000),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.http2.min_ping_interval_without_data_ms", 10_000),
    ]


def _bind(
    server: grpc.aio.Server, address: Address, credentials: grpc.ServerCredentials | None
) -> Address:
    # For a name with two addresses, gRPC would be content to get either of them.
    host = "127.0.0.1" if address.host == "localhost" else address.host
    target = str(Address(host, address.port))
    try:
        if credentials:
            return Address(host, server.add_secure_port(target, credentials))
        return Address(host, server.add_insecure_port(target))
    except RuntimeError:
        raise InputError(
            f"cannot listen on {address}: the port is in use, or the address is not this "
            "machine's (choose another with --listen)"
        ) from None


def _stop_signals() -> asyncio.Queue[int]:
    loop, received = asyncio.get_running_loop(), asyncio.Queue[int]()
    for stop in signal.SIGINT, signal.SIGTERM:
        if sys.platform == "win32":
            signal.signal(stop, lambda n, _: loop.call_soon_threadsafe(received.put_nowait, n))
        else:
            loop.add_signal_handler(stop, received.put_nowait, stop)
    return received
