"""The command that shows tableaux under a grammar."""

from typing import Any

import click

import otsolve
from otsolve.formats.grammar import read_grammar
from otsolve_client.cli.inputs import RANKED, Source, serial_option, with_source
from otsolve_client.cli.options import Commands, option_of, weights_option
from otsolve_client.cli.session import Session

commands = Commands()


@commands.command()
@click.option(
    "--ranking",
    default="",
    metavar='"A, B >> C"',
    help='Highest first. Commas join a stratum, and "A >> B; C >> D" is a partial order.  '
    "[default: what the data require]",
)
@weights_option("Or else a weight, once for every constraint.")
@click.option("--grammar", metavar="FILE", help="Or else the weights from `maxent fit --save`.")
@option_of(otsolve.evaluate, "maxent", help="Give the probabilities under the weights.")
@option_of(otsolve.evaluate, "layout", help="Violations with W and L, or either alone.")
@click.option("--input", "inputs", multiple=True, metavar="FORM", help="Show this input only.")
@click.option(
    "--candidate", "candidates", multiple=True, metavar="FORM", help="Show this loser only."
)
@click.option("--columns", multiple=True, metavar="NAMES", help="Show these constraints only.")
@option_of(otsolve.evaluate, "contenders", help="Leave out the harmonically bounded losers.")
@serial_option
@with_source(RANKED)
def evaluate(
    session: Session, source: Source, serial: bool, grammar: str | None, **options: Any
) -> object:
    """Show the tableaux under a ranking, under weights, or as the data rank them.

    --input, --candidate and --columns may be repeated. Winners and observed forms always stay.
    """
    if serial:
        session.refuse("--serial does not use it", "grammar", *options.keys() - {"ranking"})
        return session.call(otsolve.derive, source.project(), ranking=options["ranking"])
    if grammar:
        session.refuse("--grammar gives the weights", "weights")
        options |= {"weights": read_grammar(grammar).weights, "maxent": True}
    return session.call(otsolve.evaluate, source.candidates(), **options)
