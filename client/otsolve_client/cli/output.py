"""Showing a result: for people, as JSON, or in a file."""

import sys
from collections.abc import Callable, Sized
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from otsolve.model.displayable import Displayable
from otsolve.model.results.outcome import Result
from otsolve.render.json import to_json
from otsolve.runtime.limits import limits
from otsolve_client.cli.status import Status, say
from otsolve_client.cli.watchdog import TimedStream

Gather = Callable[[tuple[Any, ...], bool], Result]

_PAGES = ".txt", ".html", ".tex", ".docx"
_SUMMARY_ITEMS, _SUMMARY_CELLS = 100_000, 5_000_000
"""How much of a list is read for a summary. A ranking has a cell for each constraint."""
_CELL_BYTES = 25
"""About what a cell takes while a list is held and set as text."""
_BATCH_ITEMS, _BATCH_CELLS = 1000, 100_000
"""How much of a list is printed at a time as JSON."""


@dataclass
class Output:
    """Where a command's result goes, and the exit status that it has earned.

    Attributes:
        accounts: What was read, in a sentence for each file. They close an answer for people.
        encodings: The encodings that were assumed for further files, such as that of --data.
    """

    as_json: bool
    everything: bool
    destination: Path | None
    accounts: list[str] = field(default_factory=list)
    encodings: list[str] = field(default_factory=list)
    status: Status = Status.ANSWERED

    def __post_init__(self) -> None:
        if self.destination:
            from otsolve.render.export import require_known_extension

            require_known_extension(self.destination)

    @property
    def account(self) -> str:
        """The one line of what was read."""
        return " ".join([*self.accounts, *(f"{clause}." for clause in self.encodings)])

    def show(self, result: Displayable) -> None:
        """Write a result to the chosen file, if any, and otherwise or with --json print it."""
        if isinstance(result, Result):
            self.status = Status[result.outcome.name]
        if self.destination:
            self._save(result, self.destination)
        if self.as_json:
            sys.stdout.write(to_json(result) + "\n")
        elif not self.destination:
            from otsolve.render.backends.terminal import to_text
            from otsolve.render.describe import describe

            click.echo(to_text(describe(result, self.account), everything=self.everything))

    def show_list(self, items: TimedStream[Any], gather: Gather, limit: int | None) -> None:
        """Show a list of at most ``limit`` items. Without one, a summary of it may do."""
        first = items.take(1)  # a job that fails at once should print nothing
        width = max(len(first[0]), 1) if first and isinstance(first[0], Sized) else 1
        summary = min(_SUMMARY_ITEMS, _SUMMARY_CELLS // width)
        # Long rankings fill a disk or the memory in seconds, so more of them must be asked for.
        allowed = summary if limit is None and summary < _SUMMARY_ITEMS else sys.maxsize
        if first and self.as_json and not self.destination:
            size = min(_BATCH_ITEMS, _BATCH_CELLS // width)
            shown = _print_in_batches(first, items, gather, size, allowed)
        else:
            whole = limit is not None or self.everything or self.destination
            most = min(allowed, limits().bytes // (_CELL_BYTES * width)) if whole else summary
            gathered = *first, *items.take(max(most - 1, 0))
            self.show(gather(gathered, items.complete))
            shown = len(gathered)
        if not items.complete and shown != limit:
            self.status = Status.STOPPED
            if self.destination:
                say(f"{self.destination} has only the first {shown:,} (see --limit and --timeout)")
        elif items.complete and not shown:
            self.status = Status.INCONSISTENT

    def _save(self, result: Displayable, destination: Path) -> None:
        from otsolve.render.export import save

        for lost in save(result, destination, account=self.account):
            say(f"{destination} cannot hold {lost}")
        is_page = isinstance(result, Result) and destination.suffix.lower() in _PAGES
        if self.account and not is_page and not self.as_json:
            say(self.account)


def _print_in_batches(
    first: list[Any], rest: TimedStream[Any], gather: Gather, size: int, most: int
) -> int:
    """Print the JSON of a list as it arrives, so that it is never held whole. Give its length."""
    batch = tuple(first)
    [key] = (f'"{name}":[' for name, value in vars(gather(batch, False)).items() if value is batch)
    sys.stdout.write(to_json(gather((), False)).partition(key)[0] + key)
    printed = 0
    try:
        while batch:
            sys.stdout.write("," * bool(printed) + to_json(batch)[1:-1])
            printed += len(batch)
            batch = tuple(rest.take(min(size or 1, most - printed)))
    finally:
        sys.stdout.write(to_json(gather((), rest.complete)).partition(key)[2] + "\n")
    return printed
