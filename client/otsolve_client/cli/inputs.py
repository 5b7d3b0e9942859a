"""The arguments and options that say what data a command works on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from inspect import signature
from itertools import compress
from typing import Any, get_args

import click

from otsolve.formats.files import FORMATS, read, read_a_priori, read_observations
from otsolve.model.erc import ErcSet
from otsolve.model.observation import Observation
from otsolve.model.ranking import parse_names
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve_client.cli.options import Decorator, gathered, stack
from otsolve_client.cli.session import Session, with_session


@dataclass(frozen=True)
class Source:
    """Data as the user named it. Nothing is read until it is asked for."""

    file: str | None
    format: str | None
    sheet: str | None
    data_file: str | None
    most_frequent: bool
    ercs: tuple[str, ...]
    names: str | None
    a_priori: tuple[str, ...]
    markedness: tuple[str, ...]
    faithfulness: tuple[str, ...]

    def data(self) -> Tableaux | ErcSet:
        """Tableaux with their observations, or ERCs."""
        return self.tableaux() if self.data_file or self.most_frequent else self._declared

    def tableaux(self) -> Tableaux:
        """Tableaux with their observations."""
        tableaux = self._declared
        if not isinstance(tableaux, Tableaux):
            raise InputError(f"{self.file or '--erc'}: this needs violation tableaux, not ERCs")
        if self.data_file:
            observations = self._observations
            try:
                tableaux = tableaux.observe(observations)
            except InputError as error:
                raise InputError(f"{self.data_file}, {error}", error.field) from None
        return tableaux.most_frequent() if self.most_frequent else tableaux

    def observations(self) -> tuple[Observation, ...]:
        """The observations of ``--data`` with their features, or else those in the file."""
        tableaux = self.tableaux()
        if not self.data_file:
            return tableaux.observations()
        if not self.most_frequent:
            return self._observations
        kept = tableaux.forms.frequencies[tableaux.forms.locate(self._observations)]
        return tuple(compress(self._observations, kept))

    @cached_property
    def _observations(self) -> tuple[Observation, ...]:
        assert self.data_file
        return read_observations(self.data_file)

    @cached_property
    def _declared(self) -> Tableaux | ErcSet:
        data = self._read()
        for given in self.a_priori:
            typed = not set(given).isdisjoint(">≫»")
            data = data.declare(a_priori=given if typed else read_a_priori(given, data.constraints))
        return data.declare(markedness=self.markedness, faithfulness=self.faithfulness)

    def _read(self) -> Tableaux | ErcSet:
        if self.file and not self.ercs and not self.names:
            return read(self.file, format=self.format, sheet=self.sheet)
        if self.ercs and not self.file:
            return ErcSet.parse(*self.ercs, constraints=parse_names(self.names or ""))
        raise click.UsageError("give either a FILE, or ERCs with --erc and perhaps --constraints")


_source_options = stack(
    click.argument("file", required=False),
    click.option("--data", "data_file", metavar="FILE", help="Observations, to replace FILE's."),
    click.option("--most-frequent", is_flag=True, help="Keep each input's commonest output only."),
    click.option("--format", type=click.Choice(FORMATS), help="FILE's format.  [default: detect]"),
    click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook."),
    click.option("--erc", "ercs", multiple=True, metavar="WLe", help="An ERC, instead of FILE."),
    click.option("--constraints", "names", metavar="A,B,C", help="Names for the columns of --erc."),
    click.option(
        "--a-priori",
        "--apriori",
        "a_priori",
        multiple=True,
        metavar="RANKING",
        help='A ranking that must hold, such as "Onset >> Dep", or a file of them.',
    ),
    click.option("--markedness", multiple=True, metavar="NAMES", help="Markedness constraints."),
    click.option(
        "--faithfulness", multiple=True, metavar="NAMES", help="Faithfulness constraints."
    ),
)


def with_source() -> Decorator:
    """Give a command a ``Session``, and then FILE and the options about it as a ``Source``."""

    def decorate(command: Callable[..., object]) -> Callable[..., object]:
        @wraps(command)
        def run(session: Session, **options: Any) -> object:
            return command(session, gathered(Source, options), **options)

        return _source_options(with_session(run))

    return decorate


def offer(
    group: click.Group, operation: Callable[..., object], summary: str, *options: Decorator
) -> None:
    """Declare the command that hands FILE's data and its own options to a library function.

    It has the function's name, and takes ERCs if the function does.
    """
    first, *_ = signature(operation).parameters.values()
    takes_ercs = ErcSet in get_args(first.annotation)

    def run(session: Session, source: Source, **given: Any) -> object:
        return session.call(operation, source.data() if takes_ercs else source.tableaux(), **given)

    name = operation.__name__.removeprefix(f"{group.name}_").replace("_", "-")
    group.command(name, help=summary)(stack(*options, with_source())(run))
