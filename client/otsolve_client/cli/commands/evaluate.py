"""The command that shows tableaux under a grammar."""

import click

import otsolve
from otsolve_client.cli.inputs import offer
from otsolve_client.cli.options import Commands, weights_option

commands = Commands()

offer(
    commands,
    otsolve.evaluate,
    "Show the tableaux under a ranking, or under weights.",
    click.option(
        "--ranking",
        default="",
        metavar='"A, B >> C"',
        help="Every constraint, highest first. Commas join a stratum.",
    ),
    weights_option("Or else a weight, once for every constraint."),
    serial="derive",
)
