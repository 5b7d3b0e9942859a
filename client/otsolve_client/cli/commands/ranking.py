"""Commands about the rankings that fit observed data."""

from dataclasses import replace
from typing import Any

import click

import otsolve
from otsolve_client.cli.inputs import Source, listed, with_source
from otsolve_client.cli.options import limit_option, option_of
from otsolve_client.cli.session import Session, with_session
from otsolve_client.cli.status import Status

_engine_option = option_of(otsolve.check, "engine", help="The solver.")


@click.command()
@_engine_option
@with_source
@with_session
def check(session: Session, source: Source, **options: Any) -> None:
    """Find a ranking that fits the data, or a minimal conflict."""
    session.output.show(session.call(otsolve.check, source.data(), **options))


@click.command()
@option_of(otsolve.rank, "bias", help="Keep faithfulness low, by BCD or by LFCD.")
@with_source
@with_session
def rank(session: Session, source: Source, **options: Any) -> None:
    """Sort the constraints into strata, by constraint demotion."""
    session.output.show(session.call(otsolve.rank, source.data(), **options))


@click.command()
@option_of(otsolve.basis, "kind", help="The skeletal or the most informative basis.")
@with_source
@with_session
def basis(session: Session, source: Source, **options: Any) -> None:
    """Reduce the data to the fewest ERCs, with their evidence."""
    session.output.show(session.call(otsolve.basis, source.data(), **options))


@click.command()
@with_source
@with_session
def dominations(session: Session, source: Source) -> None:
    """List the dominations that hold in every ranking that fits."""
    session.output.show(session.call(otsolve.dominations, source.data()))


@click.command()
@limit_option
@click.option("--onto", multiple=True, metavar="NAMES", help="Order only these constraints.")
@_engine_option
@with_source
@with_session
def rankings(session: Session, source: Source, onto: tuple[str, ...], **options: Any) -> None:
    """List the rankings that fit."""
    data = source.data()
    stream = session.call(otsolve.rankings, data, onto=listed(onto, data.constraints), **options)
    shown = session.show_stream(stream, options["limit"])
    if stream.complete and not shown:
        session.output.status = Status.INCONSISTENT


@click.command()
@with_source
@with_session
def count(session: Session, source: Source) -> None:
    """Count the rankings that fit, exactly."""
    session.output.show(session.call(otsolve.count, source.data()))


@click.command()
@option_of(otsolve.sample, "n", "-n", help="How many draws.")
@option_of(otsolve.sample, "seed", help="The random seed.")
@with_source
@with_session
def sample(session: Session, source: Source, **options: Any) -> None:
    """Draw uniformly from the rankings that fit."""
    session.output.show(session.call(otsolve.sample, source.data(), **options))


@click.command()
@click.option(
    "--with-erc", "claims", multiple=True, metavar="WLe", help="An ERC, instead of OTHER."
)
@with_source
@click.argument("other", required=False)
@with_session
def compare(session: Session, source: Source, other: str | None, claims: tuple[str, ...]) -> None:
    """Say whether FILE and OTHER entail each other."""
    if bool(other) == bool(claims):
        raise click.UsageError("give either a second file, or ERCs with --with-erc")
    first = source.data()
    second = (
        replace(source, file=other, format=None, sheet=None, data_file=None).data()
        if other
        else otsolve.ErcSet.parse(*claims, constraints=first.constraints)
    )
    session.output.show(session.call(otsolve.compare, first, second))


@click.command()
@option_of(otsolve.repair, "weighted", help="Set aside the fewest tokens, not the fewest forms.")
@option_of(otsolve.repair, "effort", help="A bound on the search, in deterministic seconds.")
@with_source
@with_session
def repair(session: Session, source: Source, **options: Any) -> None:
    """Find the least to set aside so that the rest is consistent."""
    session.output.show(session.call(otsolve.repair, source.data(), **options))


@click.command()
@with_source
@with_session
def predict(session: Session, source: Source) -> None:
    """Predict the unobserved inputs, and say which to elicit next."""
    session.output.show(session.call(otsolve.predict, source.tableaux()))
