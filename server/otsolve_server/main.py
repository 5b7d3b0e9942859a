"""The ``otsolve-server`` script."""

import asyncio
import math
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from otsolve.runtime.errors import InputError, OtsolveError, require
from otsolve.runtime.limits import Limits, limited, limits
from otsolve_proto.address import DEFAULT, Address
from otsolve_proto.credentials import find_token
from otsolve_server.settings import Settings

_ENVIRONMENT = {
    # A worker is one core, and a process with threads cannot be forked safely.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "GRPC_ENABLE_FORK_SUPPORT": "0",
    "GRPC_VERBOSITY": "NONE",  # the log is JSON alone
}
Command = Callable[..., None]

_DEFAULTS = Settings()
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def _setting(name: str, kind: Any, metavar: str, text: str) -> Callable[[Command], Command]:
    flag, default = f"--{name.replace('_', '-')}", getattr(_DEFAULTS, name)
    return click.option(
        flag, type=kind, default=default, show_default=True, metavar=metavar, help=text
    )


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--listen", default=DEFAULT, show_default=True, metavar="HOST:PORT", help="Port 0 takes any."
)
@_setting("workers", click.IntRange(1), "N", "Cores that the calls share.")
@_setting("queue", click.IntRange(0), "N", "Further calls that may wait.")
@_setting("deadline", click.FloatRange(0, min_open=True), "SECONDS", "For a call that sets none.")
@_setting("drain", click.FloatRange(0), "SECONDS", "Time to finish calls when told to stop.")
@_setting("message_mb", click.IntRange(1, 2000), "N", "Largest request or response.")
@_setting("memory_mb", click.IntRange(1), "N", "Memory that one call may take.")
@click.option(
    "--max", "maxima", multiple=True, metavar="LIMIT=N", help="A limit, such as states=2000000."
)
@click.option("--tls-cert", type=_FILE, help="The server's certificate chain (PEM).")
@click.option("--tls-key", type=_FILE, help="Its private key (PEM).")
@click.option("--client-ca", type=_FILE, help="Require certificates signed by this authority.")
@click.option("--token-file", type=_FILE, help="Require this token, or else OTSOLVE_TOKEN if set.")
@click.option("--metrics", metavar="HOST:PORT", help="Serve Prometheus metrics here.")
@click.version_option(package_name="otsolve")
def main(
    listen: str,
    maxima: tuple[str, ...],
    tls_cert: Path | None,
    tls_key: Path | None,
    client_ca: Path | None,
    token_file: Path | None,
    metrics: str | None,
    **capacity: Any,
) -> None:
    """Serve otsolve's operations over gRPC, until SIGTERM or Ctrl-C.

    An address that other machines can reach needs TLS, and a token or client certificates.
    """
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    # These load gRPC, which reads the environment as it does so.
    from otsolve_server.security import Security
    from otsolve_server.serving import serve

    try:
        for name in "deadline", "drain":
            require(math.isfinite(capacity[name]), f"--{name}", "a number of seconds")
        settings = Settings(**capacity, limits=_limits(maxima))
        security = Security(tls_cert, tls_key, client_ca, find_token(file=token_file))
        metrics_address = Address.parse(metrics) if metrics else None
        asyncio.run(serve(Address.parse(listen), settings, security, metrics_address))
    except OtsolveError as error:
        click.echo(f"otsolve-server: {error}", err=True)
        sys.exit(2 if isinstance(error, InputError) else 4)


def _limits(maxima: tuple[str, ...]) -> Limits:
    changes = {}
    for given in maxima:
        name, _, number = given.partition("=")
        require(number.isdecimal(), "--max", f'LIMIT=N, such as states=2000000, not "{given}"')
        changes[name] = int(number)
    with limited(**changes):
        return limits()
