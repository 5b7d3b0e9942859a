"""The command that says what constraints mean."""

import click

import otsolve
from otsolve_client.cli.inputs import encoding_option, project_in
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session, with_session

commands = Commands()


@commands.command()
@click.argument("file", required=False, metavar="[PROJECT.toml]")
@encoding_option
@with_session
def constraints(session: Session, file: str | None, encoding: str | None) -> object:
    """Define a project's constraints, or the standard ones."""
    if not file:
        session.refuse("there is no FILE", "encoding")
    project = project_in(file, session, encoding) if file else None
    return session.call(otsolve.define_constraints, project)
