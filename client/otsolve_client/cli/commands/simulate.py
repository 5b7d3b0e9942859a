"""Commands for the syllable system and the Monte Carlo study."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Any, get_args

import click

from otsolve.formats.trials import Checkpoint, fingerprint
from otsolve.mixture.study.simulation import run_trials, summarize_trials
from otsolve.model.ranking import parse_names
from otsolve.model.results.mixture import Method
from otsolve.model.results.simulation import Study
from otsolve.runtime.errors import InputError, ServerError
from otsolve.runtime.parallel import running_on
from otsolve.typologies.declared import contender_tableaux
from otsolve.typologies.syllables import FURTHER, TABLE_1, generate_syllables
from otsolve_client.cli.commands.mixture import splitting_options
from otsolve_client.cli.inputs import Source, Uses, with_source
from otsolve_client.cli.options import Commands, Decorator, option_of, workers_option
from otsolve_client.cli.session import Session, with_session
from otsolve_client.cli.status import say

commands = Commands()

_LONGEST_RANGE = 10_000
_PATIENCE = 10
"""Seconds to wait for a scheduler."""


def _whole_numbers(text: str) -> tuple[int, ...]:
    """Numbers and ranges.

    >>> _whole_numbers("1-3, 10")
    (1, 2, 3, 10)
    """
    numbers: list[int] = []
    for piece in text.replace("–", "-").split(","):
        ends = piece.split("-")
        if len(ends) > 2 or not all(end.strip().isdecimal() for end in ends):
            raise ValueError(f'"{text}" is not a list of numbers (write it as 1-3,10)')
        if not 0 <= int(ends[-1]) - int(ends[0]) < _LONGEST_RANGE:
            raise ValueError(f'"{piece}" must go upward, by less than {_LONGEST_RANGE:,}')
        numbers += range(int(ends[0]), int(ends[-1]) + 1)
    return tuple(numbers)


def _shares(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, text.replace("/", ",").split(","))) if text else ()
    except ValueError:
        raise ValueError(f'"{text}" is not a list of shares (write it as 80,15,5)') from None


def _list_option(name: str, help: str) -> Decorator:
    default = ",".join(map(str, getattr(Study, name)))
    return option_of(Study, name, default=default, type=_whole_numbers, metavar="LIST", help=help)


@commands.command()
@_list_option("languages", "Numbers of target languages, such as 2-5.")
@_list_option("pairs", "Input–output pairs for each language.")
@option_of(Study, "trials", help="Trials in each cell.")
@option_of(Study, "speakers", help="Whether observations name their speaker.")
@option_of(
    Study,
    "methods",
    "--method",
    multiple=True,
    type=click.Choice(get_args(Method)),
    help="A learner to run.",
)
@click.option(
    "--weights", default="", type=_shares, metavar="80,15,5", help="Unequal shares of languages."
)
@option_of(Study, "noise", help="The rate of slips in the samples.")
@splitting_options
@option_of(Study, "seed", help="For the targets and the samples.")
@click.option(
    "--checkpoint",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep every trial in this file, and resume from it.  [default: a file in this folder "
    "that is removed at the end]",
)
@workers_option
@click.option("--scheduler", metavar="ADDRESS", help="Run the trials on this Dask cluster.")
@with_source(Uses.A_PRIORI)
def simulate(
    session: Session,
    source: Source,
    checkpoint: Path | None,
    scheduler: str | None,
    **settings: Any,
) -> None:
    """Measure the mixture learners on random samples.

    The system is that of FILE, or else the syllable system. To resume after an interruption, give
    the same command again.
    """
    study = Study(**settings)
    if scheduler:
        session.refuse("the cluster has its own workers", "workers")
        if session.server:
            session.refuse("the trials run on the server", "scheduler")
    if "betweenness" not in study.methods:
        session.refuse("it is for --method betweenness", "weighted", "min_cluster")
    if study.weights and len(settings["languages"]) > 1:
        session.refuse("--weights gives the number of languages", "languages")
    if not source.file:
        session.refuse("it needs a FILE, such as otsolve syllables -o FILE writes", "a_priori")
    tableaux = contender_tableaux(source.candidates()) if source.file else generate_syllables()
    if scheduler:
        session.cleanup.enter_context(running_on(_cluster(session, scheduler)))
    digest = fingerprint(tableaux, study)
    record = Checkpoint(checkpoint or Path(f"otsolve-study-{digest}.jsonl"), digest)
    if done := min(len(record.trials), study.size):
        say(f"resuming from {record.path}, which has {done:,} of the {study.size:,} trials")
    record.extend(session.in_time(session.call(run_trials, tableaux, study, start=done)))
    # The checkpoint goes only once the result is safely written.
    session.output.show(summarize_trials(study, record.trials[: study.size]))
    if not checkpoint and len(record.trials) >= study.size:
        record.path.unlink(missing_ok=True)


def _cluster(session: Session, address: str) -> Executor:
    try:
        from distributed import Client
        from distributed.comm.addressing import resolve_address
    except ImportError:
        raise InputError("--scheduler needs Dask (pip install distributed)") from None
    try:
        resolve_address(address)  # a client with a malformed address hangs as it closes
        client = Client(address, timeout=_PATIENCE, set_as_default=False)  # type: ignore[no-untyped-call]
    except ValueError as error:
        raise InputError(f'"{address}" is no scheduler\'s address: {error}', "scheduler") from None
    except OSError:
        raise ServerError(f"no Dask scheduler answers at {address} (is it running?)") from None
    executor: Executor = session.cleanup.enter_context(client).get_executor(pure=False)
    return executor


@commands.command()
@click.argument("inputs", nargs=-1)
@option_of(generate_syllables, "length", help="Take every C/V string of up to this many segments.")
@click.option(
    "--constraints",
    multiple=True,
    metavar="NAMES",
    help=f"Use only these.  [default: {', '.join(TABLE_1)}]",
)
@click.option("--add", multiple=True, metavar="NAMES", help=f"Any of {', '.join(FURTHER)}.")
@option_of(generate_syllables, "ties", help="The most outputs to list with the same violations.")
@with_session
def syllables(
    session: Session, constraints: tuple[str, ...], add: tuple[str, ...], **options: Any
) -> object:
    """Generate the contenders of C/V strings, such as CVCC."""
    if options["inputs"]:
        session.refuse("INPUTS are given", "length")
    names = list(dict.fromkeys(parse_names(",".join([*(constraints or TABLE_1), *add]))))
    return session.call(generate_syllables, constraints=names, **options)
