"""Showing a result: for people, as JSON, or in a file."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import click

from otsolve.model.results.outcome import Result
from otsolve.render.json import to_json
from otsolve.runtime.stream import Stream
from otsolve_client.cli.status import Status, say

_GATHERED = 100_000
"""How much of a stream is read for a summary."""
_PAGE = 1000


@dataclass
class Output:
    """Where a command's result goes, and the exit status that it has earned."""

    as_json: bool
    everything: bool
    destination: Path | None
    status: Status = Status.ANSWERED

    def __post_init__(self) -> None:
        if self.destination:
            from otsolve.render.export import require_known_extension

            require_known_extension(self.destination)

    def show(self, result: object) -> None:
        """Write a result to the chosen file, if any, and otherwise or with --json print it."""
        from otsolve.render.describe import describe

        if isinstance(result, Result):
            self.status = Status[result.outcome.name]
        if self.destination:
            from otsolve.render.export import save

            for lost in save(result, self.destination):
                say(f"{self.destination} cannot hold {lost}")
        if self.as_json:
            sys.stdout.write(to_json(result) + "\n")
        elif not self.destination:
            from otsolve.render.backends.terminal import to_text

            click.echo(to_text(describe(result), everything=self.everything))

    @property
    def prints_as_it_goes(self) -> bool:
        """Whether a list goes out as it arrives, and is never held whole."""
        return self.as_json and not self.destination

    def show_items(self, items: Iterator[Any], stream: Stream[Any], *, whole: bool) -> int:
        """Show the ``items`` of a stream, and count them. Unless ``whole``, a summary may do."""
        assert stream.gather
        if not self.prints_as_it_goes:
            whole = whole or self.everything or self.destination is not None
            gathered = tuple(islice(items, None if whole else _GATHERED))
            self.show(stream.gather(gathered, stream.complete))
            return len(gathered)
        empty = stream.gather((), False)
        # A job that fails at once should leave no half-written object behind.
        page, shown = list(islice(items, _PAGE)), 0
        head = {name: value for name, value in vars(empty).items() if name != "complete"}
        sys.stdout.write(to_json(head).removesuffix("]}"))
        try:
            while page:
                sys.stdout.write("," * bool(shown) + to_json(page)[1:-1])
                shown += len(page)
                page = list(islice(items, _PAGE))
        finally:
            sys.stdout.write(f'],"complete":{to_json(stream.complete)}}}\n')
        return shown
