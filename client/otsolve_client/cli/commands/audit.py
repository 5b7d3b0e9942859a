"""The command that holds typed tableaux against a declared GEN and CON."""

import click

import otsolve
from otsolve.runtime.errors import InputError
from otsolve_client.cli.inputs import RANKED, Source, with_source
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session

commands = Commands()


@commands.command()
@click.option("--project", required=True, metavar="FILE", help="The project with GEN and CON.")
@with_source(RANKED)
def audit(session: Session, source: Source, project: str) -> object:
    """Find miscounted marks and forgotten candidates in typed tableaux.

    The exit status is 1 if there is any fault.
    """
    if not isinstance(tableaux := source.candidates(), otsolve.Tableaux):
        raise InputError(f"{source.file}: this needs typed tableaux (the project is --project)")
    declared = otsolve.read_project(project, encoding=source.encoding)
    session.output.accounts.append(f"GEN and CON are those of {project}.")
    return session.call(otsolve.audit, tableaux, declared)
