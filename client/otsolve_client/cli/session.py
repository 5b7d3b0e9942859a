"""What every command shares: where its operation runs, and where its result goes."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import click

from otsolve.formats import text
from otsolve.formats.atomic import reserving
from otsolve.runtime.errors import DeadlineError, require
from otsolve.runtime.limits import limited
from otsolve.runtime.parallel import running_on
from otsolve.runtime.progress import watching
from otsolve.runtime.stream import Stream
from otsolve_client.cli.options import TO_WRITE, Assignment, files_to_write, stack
from otsolve_client.cli.output import Output
from otsolve_client.cli.progress import progress_bars
from otsolve_client.cli.status import Status
from otsolve_client.cli.watchdog import supervise

if TYPE_CHECKING:
    from otsolve_client import Client

P = ParamSpec("P")
T = TypeVar("T")

_WRITING = 5
"""How many times longer it may take to set a list as a document than to find it."""


@dataclass
class Session:
    """One run of a command."""

    output: Output
    server: str | None
    deadline: float | None
    cleanup: ExitStack

    def call(self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a library operation here, or the method of the same name on the server."""
        if self.server:
            operation = getattr(self._client, operation.__name__)
        return operation(*args, **kwargs)

    def show_stream(self, stream: Stream[Any], limit: int | None) -> None:
        """Show a stream."""
        items = self.until_deadline(stream, 0 if self.output.prints_as_it_goes else _WRITING)
        shown = self.output.show_items(items, stream, whole=limit is not None)
        if not stream.complete and shown != limit:
            self.output.status = Status.STOPPED
        elif stream.complete and not shown:
            self.output.status = Status.INCONSISTENT

    def until_deadline(self, stream: Stream[T], reserve: float = 0) -> Iterator[T]:
        """As much of a stream as arrives in time. What is cut short stays incomplete.

        ``reserve`` seconds are kept back for each second in which items have been arriving.
        """
        with stream, suppress(DeadlineError):
            began = 0.0
            for item in stream:
                yield item
                if self.deadline is not None:
                    now = time.monotonic()
                    began = began or now
                    if now + reserve * (now - began) > self.deadline:
                        return

    @cached_property
    def _client(self) -> "Client":
        from otsolve_client import Client

        assert self.server
        timeout = None if self.deadline is None else max(self.deadline - time.monotonic(), 1e-3)
        return self.cleanup.enter_context(Client(self.server, timeout=timeout))


_shared_options = stack(
    click.option("--json", "as_json", is_flag=True, help="Print one JSON object."),
    click.option("--all", "everything", is_flag=True, help="Print long results in full."),
    click.option(
        "-o",
        "--output",
        "destination",
        type=TO_WRITE,
        help="Write to this file, in the format that its extension names.",
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 1e9, min_open=True),
        metavar="SECONDS",
        help="Stop after this long.",
    ),
    click.option(
        "--max",
        "maxima",
        type=Assignment(click.INT),
        multiple=True,
        metavar="LIMIT=N",
        help="Change a limit on this machine, such as states=2000000.",
    ),
    click.option(
        "--server",
        envvar="OTSOLVE_SERVER",
        show_envvar=True,
        metavar="HOST:PORT",
        help="Solve on this server.",
    ),
)


def with_session(command: Callable[..., object]) -> Callable[..., None]:
    """Give a command the shared options and a ``Session``, and show what it returns."""

    @wraps(command)
    def run(
        *,
        as_json: bool,
        everything: bool,
        destination: Path | None,
        timeout: float | None,
        maxima: tuple[tuple[str, int], ...],
        server: str | None,
        **options: Any,
    ) -> None:
        require(timeout is None or timeout > 0, "--timeout", "a number of seconds")  # not NaN
        destinations = files_to_write(click.get_current_context())
        output = Output(as_json, everything, destination)
        deadline = None if timeout is None else time.monotonic() + timeout

        def job() -> None:
            with ExitStack() as cleanup:
                cleanup.enter_context(limited(**dict(maxima)))
                cleanup.enter_context(reserving(destinations))
                cleanup.enter_context(getattr(text, "reserving", reserving)(destinations))
                if sys.stderr.isatty():
                    cleanup.enter_context(watching(cleanup.enter_context(progress_bars())))
                if workers := options.pop("workers", None):
                    cleanup.enter_context(running_on(workers))
                session = Session(output, server, deadline, cleanup)
                result = command(session, **options)
                if isinstance(result, Stream):
                    session.show_stream(result, options["limit"])
                elif result is not None:
                    output.show(result)

        supervise(job, timeout)
        sys.exit(output.status)

    return _shared_options(run)
