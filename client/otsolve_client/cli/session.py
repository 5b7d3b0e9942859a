"""What every command shares: where its operation runs, and where its result goes."""

import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property, wraps
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

import click
from click.core import ParameterSource

from otsolve.formats.atomic import reserving
from otsolve.formats.text import assumed_encodings
from otsolve.model.displayable import Displayable
from otsolve.runtime.errors import require
from otsolve.runtime.limits import limited
from otsolve.runtime.parallel import running_on
from otsolve.runtime.progress import watching
from otsolve.runtime.stream import Stream
from otsolve_client.cli.options import TO_WRITE, assignments, files_to_write, json_option, stack
from otsolve_client.cli.output import Output
from otsolve_client.cli.progress import progress_bars
from otsolve_client.cli.watchdog import TimedStream, Watchdog

if TYPE_CHECKING:
    from otsolve_client import Client

P = ParamSpec("P")
T = TypeVar("T")

_GRACE = 0.4
"""Seconds past the deadline in which a server's own report of it may still arrive."""
_OF_SOLVING = {"states", "results"}
"""The limits that bear only on solving, and not on reading."""


@dataclass
class Session:
    """One run of a command. ``deadline`` is a time by ``time.monotonic``, or infinity."""

    context: click.Context
    output: Output
    server: str | None
    deadline: float
    watchdog: Watchdog
    cleanup: ExitStack

    def call(self, operation: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a library operation here, or the method of the same name on the server."""
        if self.server:
            operation = getattr(self._client, operation.__name__)
        return operation(*args, **kwargs)

    def refuse(self, reason: str, *names: str) -> None:
        """Refuse these options if they were typed, since the command line leaves them no use."""
        for option in self.context.command.params:
            source = self.context.get_parameter_source(option.name or "")
            if option.name in names and source is ParameterSource.COMMANDLINE:
                raise click.UsageError(f"{max(option.opts, key=len)} has no effect: {reason}")

    def in_time(self, stream: Stream[T]) -> TimedStream[T]:
        """A stream that ends at the deadline. Showing what it has given is then not timed."""
        self.watchdog.deadline = inf
        return self.cleanup.enter_context(closing(TimedStream(stream, self.deadline)))

    @cached_property
    def _client(self) -> "Client":
        from otsolve_client import Client

        assert self.server
        timeout = None if self.deadline == inf else max(self.deadline - time.monotonic(), 1e-3)
        return self.cleanup.enter_context(Client(self.server, timeout=timeout))


_shared_options = stack(
    json_option,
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
    assignments("--max", "maxima", click.INT, "LIMIT=N", "Change a limit, such as states=2000000."),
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
        maxima: dict[str, int],
        server: str | None,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        require(timeout is None or timeout > 0, "--timeout", "a number of seconds")  # not NaN
        context, output = click.get_current_context(), Output(as_json, everything, destination)
        deadline = time.monotonic() + (timeout or inf)
        watchdog = Watchdog(deadline + _GRACE)
        session = Session(context, output, server, deadline, watchdog, ExitStack())
        if as_json or destination:
            session.refuse("--json and -o FILE give whole results anyway", "everything")
        if server:
            session.refuse("the server chooses its own workers", "workers")
        if server and _OF_SOLVING & maxima.keys():
            session.refuse("the server keeps its own limits on states and results", "maxima")

        def job() -> None:
            with session.cleanup as cleanup:
                cleanup.enter_context(limited(**maxima))
                cleanup.enter_context(running_on(workers))
                cleanup.enter_context(reserving(files_to_write(context)))
                output.encodings = cleanup.enter_context(assumed_encodings())
                if sys.stderr.isatty():
                    cleanup.enter_context(watching(cleanup.enter_context(progress_bars())))
                result = command(session, **options)
                if isinstance(result, Stream) and result.gather:
                    output.show_list(session.in_time(result), result.gather, options.get("limit"))
                elif isinstance(result, Displayable):
                    output.show(result)

        watchdog.run(job)
        sys.stdout.flush()
        sys.exit(output.status)

    return _shared_options(run)
