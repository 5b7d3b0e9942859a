"""``otsolve ur solve``: URs and a strict ranking together."""

import click

from otsolve.lexicon.solve.solution import solve_urs
from otsolve_client.cli.inputs import project_in
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session, with_session

commands = Commands()


@commands.command()
@click.argument("file", metavar="PROJECT.toml")
@with_session
def solve(session: Session, file: str) -> object:
    """Find URs and a strict ranking, or the words that conflict.

    The ranking has faithfulness as low as it can be. The answer also says which features of each UR
    every solution shares. If there is no solution, the exit status is 1.
    """
    return session.call(solve_urs, project_in(file, session))
