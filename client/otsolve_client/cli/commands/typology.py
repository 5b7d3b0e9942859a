"""Commands about what a system of tableaux can generate."""

from typing import Any

import click

import otsolve
from otsolve_client.cli.inputs import Source, with_source
from otsolve_client.cli.options import limit_option, option_of, weights_option
from otsolve_client.cli.session import Session, with_session


@click.command()
@click.option("--ranking", metavar='"A >> B"', help="Every constraint, highest first.")
@weights_option("Or else a weight, once for every constraint.")
@with_source
@with_session
def evaluate(
    session: Session, source: Source, ranking: str | None, weights: tuple[tuple[str, float], ...]
) -> None:
    """Show the tableaux under a ranking, or under weights."""
    order = otsolve.Ranking.parse(ranking) if ranking else ()
    session.output.show(
        session.call(otsolve.evaluate, source.tableaux(), ranking=order, weights=dict(weights))
    )


@click.command()
@option_of(otsolve.contenders, "explain", help="Name the bounders of this many losers an input.")
@with_source
@with_session
def contenders(session: Session, source: Source, **options: Any) -> None:
    """List the candidates that can win, and what bounds the rest."""
    session.output.show(session.call(otsolve.contenders, source.tableaux(), **options))


@click.command()
@option_of(otsolve.typology, "overt", help="Group languages by their overt forms.")
@option_of(otsolve.typology, "basis", help="Give each language's skeletal basis.")
@limit_option
@with_source
@with_session
def typology(session: Session, source: Source, **options: Any) -> None:
    """List every language, with its exact number of rankings."""
    languages = session.call(otsolve.typology, source.tableaux(), **options)
    session.show_stream(languages, options["limit"])


@click.command("t-order")
@option_of(otsolve.t_order, "overt", help="Pair inputs with overt forms, not with parses.")
@with_source
@with_session
def t_order(session: Session, source: Source, **options: Any) -> None:
    """List the mappings that imply others in every language."""
    session.output.show(session.call(otsolve.t_order, source.tableaux(), **options))


@click.group()
def hg() -> None:
    """Harmonic Grammar: weights, and the typology that weights give."""


@hg.command()
@with_source
@with_session
def weights(session: Session, source: Source) -> None:
    """Find weights that fit the data, or a proof that there are none."""
    session.output.show(session.call(otsolve.hg_weights, source.tableaux()))


@hg.command("typology")
@limit_option
@with_source
@with_session
def hg_typology(session: Session, source: Source, **options: Any) -> None:
    """List every language that weights give, beside its rankings in OT."""
    languages = session.call(otsolve.hg_typology, source.tableaux(), **options)
    session.show_stream(languages, options["limit"])
