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
from otsolve_client.cli.inputs import ABOUT_FILE, RANKED, Source, Uses, project_in, with_source
from otsolve_client.cli.options import Commands
from otsolve_client.cli.session import Session

commands = Commands()

_MOST_LANGUAGES = 10_000
_STATES = 100_000
"""Unless --max says otherwise, a typology that nobody asked for is given up sooner than usual."""


@commands.command()
@click.option("--mixture", is_flag=True, help="Learn a mixture even if one ranking fits.")
@with_source(RANKED | Uses.ERCS)
def report(session: Session, source: Source, mixture: bool) -> object:
    """Run the analyses that suit a file; -o makes them one page.

    FILE is tableaux, ERCs or a .toml project. A part that is past a limit is noted and skipped.
    """
    parts = _Parts(session)
    if source.file and Path(source.file).suffix.lower() == ".toml":
        of_tableaux = *ABOUT_FILE, "encoding", "data_file", "most_frequent", "ercs", "a_priori"
        session.refuse("FILE is a project", "mixture", *of_tableaux)
        parts.add("ur", otsolve.learn_urs, project_in(source.file, session))
    else:
        _analyse(parts, source, mixture)
    title = Path(source.file).name if source.file and source.file != "-" else "Report"
    return Report(title, skipped=parts.skipped, **parts.found)


class _Parts:
    """The results so far, and the reasons for those that are missing."""

    def __init__(self, session: Session) -> None:
        self.found: dict[str, Any] = {}
        self.skipped: dict[str, str] = {}
        self._session = session

    def add(self, name: str, operation: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """The result of an operation, or None if it is past a limit."""
        return self._attempt(name, lambda: self._session.call(operation, *args, **options))

    def add_typology(self, tableaux: otsolve.Tableaux) -> None:
        """Gather the largest languages."""

        def gather() -> object:
            with limited(states=_STATES if limits().states == Limits.states else limits().states):
                stream = self._session.call(otsolve.typology, tableaux, limit=_MOST_LANGUAGES)
                timed = self._session.in_time(stream)
            return Typology.over(tableaux)(tuple(timed.take(None)), timed.complete)

        self._attempt("typology", gather)

    def _attempt(self, name: str, job: Callable[[], Any]) -> Any:
        try:
            self.found[name] = job()
        except LimitError as error:
            self.skipped[name] = str(error)
        return self.found.get(name)


def _analyse(parts: _Parts, source: Source, mixture: bool) -> None:
    data = source.tableaux() if mixture else source.data()
    observed = isinstance(data, otsolve.ErcSet) or data.frequencies.any()
    check = parts.add("check", otsolve.check, data) if observed else None
    ranking = None if check is None else check.ranking
    if ranking:
        parts.add("count", otsolve.count, data)
        parts.add("basis", otsolve.basis, data)
    if isinstance(data, otsolve.Tableaux):
        if ranking:
            parts.add("evaluation", otsolve.evaluate, data, ranking=ranking)
        if mixture or (source.data_file and check is not None and not ranking):
            parts.add("mixture", otsolve.learn_mixture, data, source.observations())
        if observed:
            parts.add("maxent", otsolve.fit_maxent, data)
        parts.add_typology(data)
    if "evaluation" not in parts.found:
        parts.found["data"] = data
