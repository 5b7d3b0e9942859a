"""Commands about what a system of tableaux can generate."""

from collections.abc import Callable
from typing import Any

import click

import otsolve
from otsolve.formats.text import name_of
from otsolve.model.account import counted
from otsolve.model.results.ranking import Argument, Basis
from otsolve.runtime.errors import InputError
from otsolve_client.cli.inputs import RANKED, Source, Uses, offer, with_source
from otsolve_client.cli.options import Commands, limit_option, option_of
from otsolve_client.cli.session import Session

commands = Commands()

_MATCHING = "attested", "data_file", "most_frequent"
_attested_option = click.option(
    "--attested",
    metavar="TABLE",
    help="Languages to match: a column language, then one for each input.",
)
_overt_mappings_option = option_of(
    otsolve.t_order, "overt", help="Pair inputs with overt forms, not with parses."
)

offer(
    commands,
    otsolve.contenders,
    "List the candidates that can win, and what bounds the rest.",
    option_of(
        otsolve.contenders, "explain", help="Name the bounders of this many losers an input."
    ),
    uses=Uses.A_PRIORI,
)


@commands.command()
@option_of(otsolve.typology, "overt", help="Group languages by their overt forms.")
@option_of(otsolve.typology, "basis", help="Give each language's skeletal basis.")
@option_of(otsolve.typology, "hasse", help="Draw each basis too, with -o FILE.html or .tex.")
@click.option("--language", type=click.IntRange(1), help="Give only this one's basis and diagram.")
@_attested_option
@limit_option
@click.option(
    "--serial",
    is_flag=True,
    help="Harmonic Serialism: one change or one foot a step. FILE is a project.",
)
@with_source(RANKED)
def typology(
    session: Session,
    source: Source,
    language: int | None,
    attested: str | None,
    limit: int | None,
    serial: bool,
    **options: Any,
) -> object:
    """List every language, with its exact number of rankings.

    With --data, the languages that fit those observations are marked.
    """
    if language:
        others = "overt", "basis", "hasse", "limit", *_MATCHING
        session.refuse("--language gives one language's basis and diagram", *others)
        return _grammar(session, source, language, serial)
    if not (session.output.destination or session.output.as_json):
        session.refuse("a terminal shows no pictures (add -o FILE.html, or use --basis)", "hasse")
    if serial:
        session.refuse("--serial does not use it", "hasse", *_MATCHING)
        del options["hasse"]
        return session.call(otsolve.serial_typology, source.project(), limit=limit, **options)
    if attested or source.data_file or source.most_frequent:
        return _matched(session, source, otsolve.attested_typology, attested, **options)
    return session.call(otsolve.typology, source.candidates(), limit=limit, **options)


def _grammar(session: Session, source: Source, number: int, serial: bool) -> Basis:
    data = source.project() if serial else source.candidates()
    operation: Callable[..., Any] = otsolve.serial_typology if serial else otsolve.typology
    languages = list(session.call(operation, data, basis=True, limit=number))
    if len(languages) < number:
        raise InputError(f"--language {number}: the typology ends at language {len(languages)}")
    ercs = tuple(Argument(erc, support=()) for erc in languages[-1].basis)
    return Basis(constraints=data.constraints.names, consistent=True, ercs=ercs)


def _matched(
    session: Session,
    source: Source,
    operation: Callable[..., object],
    attested: str | None,
    **options: Any,
) -> object:
    """The typology beside the languages of --attested, and the observations of --data."""
    session.refuse("all the languages are needed, to say which of them match", "limit")
    data, observed = source.candidates(), bool(source.data_file or source.most_frequent)
    if not attested:
        return session.call(operation, data, observed=observed, **options)
    forms = otsolve.read_attested(attested, encoding=source.encoding)
    names = {form.features["language"] for form in forms}
    sizes = counted(language=len(names), form=len(forms))
    session.output.accounts.append(f"Attested in {name_of(attested)}: {sizes}.")
    try:
        return session.call(operation, data, forms, observed=observed, **options)
    except InputError as error:
        if error.field != "attested":
            raise
        raise InputError(f"{name_of(attested)}: {error}") from None


offer(
    commands,
    otsolve.t_order,
    "List the mappings that imply others in every language.",
    _overt_mappings_option,
    uses=Uses.A_PRIORI,
)
offer(
    commands,
    otsolve.support,
    "List the minimal sets of inputs that tell the languages apart.",
    option_of(otsolve.support, "overt", help="Tell them apart by overt forms alone."),
    click.option("--limit", type=click.IntRange(0), help="Stop after this many, smallest first."),
    uses=Uses.A_PRIORI,
)
offer(
    commands,
    otsolve.typohedron,
    "Say which languages border on which, and across what.",
    uses=Uses.A_PRIORI,
)
offer(
    commands,
    otsolve.moat,
    "Give the MOAT: how each constraint must order the languages.",
    uses=Uses.A_PRIORI,
)


@commands.group()
def hg() -> None:
    """Harmonic Grammar: weights, and the typology that weights give."""


offer(hg, otsolve.hg_weights, "Find weights that fit the data, or a proof that there are none.")
offer(
    hg,
    otsolve.hg_t_order,
    "List the mappings that imply others under all weights.",
    _overt_mappings_option,
    uses=Uses.A_PRIORI,
)


@hg.command("typology")
@_attested_option
@limit_option
@with_source(RANKED)
def hg_typology(
    session: Session, source: Source, attested: str | None, limit: int | None
) -> object:
    """List every language that weights give, beside its rankings in OT.

    With --data, the languages that fit those observations are marked.
    """
    if attested or source.data_file or source.most_frequent:
        return _matched(session, source, otsolve.hg_attested_typology, attested)
    return session.call(otsolve.hg_typology, source.candidates(), limit=limit)
