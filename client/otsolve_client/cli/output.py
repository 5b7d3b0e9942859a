"""Showing a result: for people, as JSON, or in a file."""

import sys
from dataclasses import dataclass
from pathlib import Path

import click

from otsolve.model.results.outcome import Result
from otsolve.render.json import to_json
from otsolve_client.cli.status import Status


@dataclass
class Output:
    """Where a command's result goes, and the exit status that it has earned."""

    as_json: bool
    everything: bool
    destination: Path | None
    status: Status = Status.ANSWERED

    def show(self, result: object) -> None:
        """Write a result to the chosen file, if any, and otherwise or with --json print it."""
        from otsolve.render.describe import describe

        if isinstance(result, Result):
            self.status = Status[result.outcome.name]
        if self.destination:
            from otsolve.render.export import save

            save(result, self.destination)
        if self.as_json:
            sys.stdout.write(to_json(result) + "\n")
        elif not self.destination:
            from otsolve.render.terminal import to_text

            click.echo(to_text(describe(result), everything=self.everything))
