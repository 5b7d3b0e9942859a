"""The command that writes data in another format."""

import sys
from codecs import BOM_UTF8
from pathlib import Path

import click

from otsolve.formats.atomic import write_atomically
from otsolve.formats.writing import TARGETS, serialise, target_of
from otsolve.harmonic.contenders import Listed, generate_tableaux
from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.ranking import Ranking
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import check
from otsolve.render.json import to_json
from otsolve.runtime.errors import naming
from otsolve_client.cli.inputs import RANKED, Source, Uses, with_source
from otsolve_client.cli.options import TO_WRITE, Commands, option_of
from otsolve_client.cli.session import Session
from otsolve_client.cli.status import say

commands = Commands()

_STANDARD_OUTPUT = Path("-")


@commands.command()
@click.option("--to", type=click.Choice(TARGETS), help="OUT's format.  [default: by extension]")
@option_of(generate_tableaux, "candidates", help="A project's contenders in OT or HG, or all.")
@with_source(RANKED | Uses.ERCS | Uses.CLASSES)
@click.argument("out", required=False, type=TO_WRITE)
def convert(
    session: Session, source: Source, out: Path | None, to: str | None, candidates: Listed
) -> None:
    """Write tableaux, ERCs or a project's candidates in another format.

    OUT, or the file given with -o, ends in .txt (OTSoft), .csv, .tsv, .xlsx, .json, .OTGrammar or
    .PairDistribution. With --to and no OUT, the result goes to standard output. Whatever the format
    cannot hold is named on standard error.
    """
    destination = _destination(out, session.output.destination, to)
    if destination == _STANDARD_OUTPUT and session.output.as_json:
        raise click.UsageError("--json reports on a file, so name one or use --to json")
    target = to or target_of(destination)
    session.refuse("the whole of the data is written anyway", "everything")
    data = _listed(session, source, candidates, ranked=target in ("praat", "pairs"))
    ranking = _ranking(session, data) if target in ("praat", "pairs") else None
    with naming(str(destination)):
        content, lost = serialise(data, target, ranking)
    if source.data_file and any(observation.features for observation in source.observations()):
        lost += ("the features of the observations",)

    if destination == _STANDARD_OUTPUT:
        sys.stdout.buffer.write(content.removeprefix(BOM_UTF8))
    else:
        write_atomically(destination, content)
    for what in lost:
        companion = target == "praat" and what == "the frequencies"
        say(f"{target} cannot hold {what}" + " (convert to .PairDistribution too)" * companion)
    if target == "praat" and ranking is None:
        say("every ranking value is 100, since no ranking follows from observed winners")
    if session.output.as_json:
        click.echo(to_json({"path": str(destination), "format": target, "lost": lost}))
    elif session.output.account:
        say(session.output.account)


def _listed(
    session: Session, source: Source, candidates: Listed, ranked: bool
) -> Tableaux | ErcSet:
    if isinstance(data := source.data(), Project):
        if data.phonology and candidates != "all":
            say(f"only the contenders in {candidates.upper()} are written (see --candidates)")
        return session.call(generate_tableaux, data, candidates=candidates)
    session.refuse("FILE is not a project", "candidates")
    if not ranked:
        session.refuse("nothing is solved for this format", "server")
    return data


def _destination(argument: Path | None, option: Path | None, to: str | None) -> Path:
    destination = argument or option or _STANDARD_OUTPUT
    if (argument and option) or (destination == _STANDARD_OUTPUT and not to):
        raise click.UsageError("name one file to write, or give --to FORMAT for standard output")
    return destination


def _ranking(session: Session, data: Tableaux | ErcSet) -> Ranking | None:
    """A ranking under which Praat picks the observed winners, if there are any and one does."""
    if isinstance(data, Tableaux) and (data.frequencies.any() or data.constraints.a_priori):
        return session.call(check, data).ranking
    return None
