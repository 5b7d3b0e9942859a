"""Commands about the rankings that fit observed data."""

from typing import Any

import click

import otsolve
from otsolve_client.cli.inputs import RANKED, Source, Uses, offer, serial_option, with_source
from otsolve_client.cli.options import Commands, limit_option, option_of
from otsolve_client.cli.session import Session

commands = Commands()

_ENGINE = "The solver. auto chooses, and any other is obeyed or refused."

offer(
    commands,
    otsolve.check,
    "Find a ranking that fits the data, or a minimal conflict.",
    option_of(otsolve.check, "engine", help=_ENGINE),
    serial="serial_check",
)


@commands.command()
@option_of(otsolve.rank, "bias", help="Keep faithfulness low, by BCD or by LFCD.")
@with_source(RANKED | Uses.ERCS | Uses.CLASSES)
def rank(session: Session, source: Source, **options: Any) -> object:
    """Sort the constraints into strata, by constraint demotion."""
    if options["bias"] == "none":
        session.refuse("only --bias uses the classes", "markedness", "faithfulness")
    return session.call(otsolve.rank, source.data(), **options)


@commands.command()
@option_of(otsolve.basis, "kind", help="The skeletal or the most informative basis.")
@click.option("--tableaux", is_flag=True, help="Prove each ERC by the smallest tableau.")
@serial_option
@with_source(RANKED | Uses.ERCS)
def basis(session: Session, source: Source, tableaux: bool, serial: bool, **options: Any) -> object:
    """Reduce the data to the fewest ERCs, with their evidence."""
    if serial:
        session.refuse("--serial does not use it", "tableaux")
        return session.call(otsolve.serial_basis, source.project(), **options)
    if tableaux:
        return session.call(otsolve.ranking_arguments, source.candidates(), **options)
    return session.call(otsolve.basis, source.data(), **options)


offer(commands, otsolve.dominations, "List the dominations that hold in every ranking that fits.")


@commands.command()
@limit_option
@click.option("--onto", multiple=True, metavar="NAMES", help="Order only these constraints.")
@option_of(otsolve.rankings, "engine", help=_ENGINE)
@with_source(RANKED | Uses.ERCS)
def rankings(session: Session, source: Source, onto: tuple[str, ...], **options: Any) -> object:
    """List the rankings that fit."""
    data = source.data()
    return session.call(otsolve.rankings, data, onto=data.constraints.listed(onto), **options)


offer(commands, otsolve.count, "Count the rankings that fit, exactly.")
offer(
    commands,
    otsolve.sample,
    "Draw uniformly from the rankings that fit.",
    option_of(otsolve.sample, "n", "-n", help="How many draws."),
    option_of(otsolve.sample, "seed", help="The random seed."),
)


@commands.command()
@click.option(
    "--with-erc", "claims", multiple=True, metavar="WLe", help="An ERC, instead of OTHER."
)
@with_source(RANKED | Uses.ERCS)
@click.argument("other", required=False)
def compare(session: Session, source: Source, other: str | None, claims: tuple[str, ...]) -> object:
    """Say whether FILE and OTHER entail each other."""
    if bool(other) == bool(claims):
        raise click.UsageError("give either a second file, or ERCs with --with-erc")
    first = source.data()
    second = (
        source.beside(other).data()
        if other
        else otsolve.ErcSet.parse(*claims, constraints=first.constraints)
    )
    return session.call(otsolve.compare, first, second)


@commands.command()
@option_of(otsolve.repair, "weighted", help="Set aside the fewest tokens, not the fewest forms.")
@option_of(otsolve.repair, "effort", help="A bound on the search, in deterministic seconds.")
@with_source(RANKED | Uses.ERCS)
def repair(session: Session, source: Source, **options: Any) -> object:
    """Find the least to set aside so that the rest is consistent."""
    if isinstance(source.data(), otsolve.ErcSet):
        session.refuse("ERCs have no frequencies", "weighted")
    return session.call(otsolve.repair, source.data(), **options)


offer(commands, otsolve.predict, "Predict the unobserved inputs, and say which to elicit next.")
