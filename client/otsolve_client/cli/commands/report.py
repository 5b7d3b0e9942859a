"""The command that gathers every analysis that suits a file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import otsolve
from otsolve.model.results.report import Report
from otsolve.model.results.typology import Typology
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import Limits, limited, limits
from otsolve_client.cli.inputs import RANKED, Source, Uses, with_source
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session

commands = Commands()

_MOST_LANGUAGES = 10_000
_STATES = 100_000
"""Unless --max says otherwise, a typology that nobody asked for is given up sooner than usual."""


@commands.command()
@click.option("--mixture", is_flag=True, help="Learn a mixture even if one ranking fits.")
@click.option("--maxent", "with_maxent", is_flag=True, help="Fit MaxEnt even if no input varies.")
@with_source(RANKED | Uses.ERCS)
def report(session: Session, source: Source, mixture: bool, with_maxent: bool) -> object:
    """Run the analyses that suit a file; -o makes them one page.

    FILE is tableaux, ERCs or a .toml project. A part that is past a limit is noted and skipped.
    """
    parts = dict[str, Any](skipped={})
    data = source.candidates() if mixture or with_maxent else source.data()
    if isinstance(data, otsolve.Project) and data.words and not (data.mappings or data.inputs):
        session.refuse(
            "the project's URs are still to be learned", "mixture", "with_maxent", "a_priori"
        )
        _add(parts, "ur", session.call, otsolve.learn_urs, data)
    else:
        _analyse(parts, source, mixture, with_maxent)
    return Report(
        Path(source.file).name if source.file and source.file != "-" else "Report", **parts
    )


def _analyse(parts: dict[str, Any], source: Source, mixture: bool, maxent: bool) -> None:
    data, call = source.data(), source.session.call
    observed = isinstance(data, otsolve.ErcSet) or bool(source.observations())
    if observed:
        _add(parts, "check", call, otsolve.check, data)
    consistent = "check" in parts and parts["check"].consistent
    if consistent:
        _add(parts, "count", call, otsolve.count, data)
        _add(parts, "basis", call, otsolve.basis, data)
    if not isinstance(data, otsolve.ErcSet):
        if consistent:
            _add(parts, "evaluation", call, otsolve.evaluate, data)
        if mixture or (source.data_file and "check" in parts and not consistent):
            _add(parts, "mixture", call, otsolve.learn_mixture, data, source.observations())
        if maxent or _varies(source):
            _add(parts, "maxent", call, otsolve.fit_maxent, data)
        _add(parts, "typology", _largest_languages, source.session, data)
    if "evaluation" not in parts and isinstance(data, otsolve.Project):
        _add(parts, "data", call, otsolve.generate_tableaux, data)
    elif "evaluation" not in parts:
        parts["data"] = data


def _varies(source: Source) -> bool:
    """Whether any input is observed with several outputs."""
    heard = {(each.input, each.output) for each in source.observations() if each.count}
    return len(heard) > len(dict(heard))


def _add(parts: dict[str, Any], name: str, job: Callable[..., Any], *args: Any, **kw: Any) -> None:
    """Add a job's result to the fields of the report, or else the limit that it is past."""
    try:
        parts[name] = job(*args, **kw)
    except LimitError as error:
        parts["skipped"][name] = str(error)


def _largest_languages(session: Session, tableaux: otsolve.Tableaux | otsolve.Project) -> object:
    with limited(states=_STATES if limits().states == Limits.states else limits().states):
        if isinstance(tableaux, otsolve.Project):
            tableaux = session.call(otsolve.generate_tableaux, tableaux)
        languages = session.in_time(session.call(otsolve.typology, tableaux, limit=_MOST_LANGUAGES))
    return Typology.over(tableaux)(tuple(languages.take(None)), languages.complete)
