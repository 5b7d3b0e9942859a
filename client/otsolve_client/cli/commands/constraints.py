"""The command that says what constraints mean."""

import click

import otsolve
from otsolve_client.cli.inputs import project_in
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session, with_session

commands = Commands()


@commands.command()
@click.argument("file", required=False, metavar="[PROJECT.toml]")
@with_session
def constraints(session: Session, file: str | None) -> object:
    """Define a project's constraints, or the standard ones."""
    return session.call(otsolve.define_constraints, project_in(file, session) if file else None)
