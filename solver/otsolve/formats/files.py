"""Reading and writing files. What a file holds is told from its contents, never from its name."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from otsolve.formats import reading
from otsolve.formats.atomic import write_atomically
from otsolve.formats.tables.choices import Choices
from otsolve.formats.tables.delimited import parse_delimited
from otsolve.formats.tables.grid import Grid
from otsolve.formats.text import name_of, read_bytes
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.erc import ErcSet
from otsolve.model.observation import Observation
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, naming, require_choice

if TYPE_CHECKING:
    from otsolve.model.prior import Prior

T = TypeVar("T")

FORMATS: tuple[str, ...] = get_args(reading.Format)

Spread = Literal["sigma", "sigma2"]


def read(
    path: str | Path,
    *,
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    ignore: Sequence[str] = (),
    frequency: str | None = None,
) -> Tableaux | ErcSet:
    """The tableaux or ERCs in a file, or on standard input for ``"-"``.

    ``format`` is one of ``FORMATS``, for a file that would be mistaken for another. ``sheet`` is
    needed only if several sheets of a workbook have tableaux. ``encoding`` is that of a text file.
    ``ignore`` lists columns to pass over, and ``frequency`` is the column of observed frequencies,
    each by its heading or its number. The result's ``account`` says what was read.

    >>> read("examples/cv.txt")
    <Tableaux: 3 inputs, 12 candidates, 4 constraints>
    """
    if Path(path).suffix.lower() == ".toml":
        raise InputError(f"{path}: this is a project (read it with read_project)", "path")
    choices = Choices(ignore, frequency)
    return reading.parse_data(read_bytes(path), name_of(path), format, sheet, encoding, choices)


def read_tableaux(
    path: str | Path,
    *,
    format: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    ignore: Sequence[str] = (),
    frequency: str | None = None,
) -> Tableaux:
    """As ``read``, for a caller that needs violation tableaux.

    >>> read_tableaux("examples/cv.txt").inputs
    ('apa', 'tak', 'ip')
    """
    data = read(
        path, format=format, sheet=sheet, encoding=encoding, ignore=ignore, frequency=frequency
    )
    if not isinstance(data, Tableaux):
        raise InputError(f"{name_of(path)}: this has ERCs (give violation tableaux)", "path")
    return data


def read_observations(
    path: str | Path, *, sheet: str | None = None, encoding: str | None = None
) -> tuple[Observation, ...]:
    """The observations in a Praat PairDistribution, or in a table of inputs and outputs.

    >>> read_observations("examples/cv-heard.csv")[0]
    Observation(input='apa', output='ʔa.pa', count=12.0, features={'speaker': 'A'})
    """
    from otsolve.formats.observation_table import parse_observations

    def parse_text(text: str, source: str) -> tuple[Observation, ...] | None:
        from otsolve.formats.praat.reader import parse_distribution

        return parse_distribution(text, source) if reading.is_praat(text) else None

    return read_table(path, sheet, "data", parse_observations, parse_text, encoding)


def read_a_priori(
    path: str | Path,
    constraints: Constraints,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> tuple[Domination, ...]:
    """The rankings in OTSoft's matrix, or in lines such as ``Onset >> Dep``.

    >>> read_a_priori("examples/cv-apriori.txt", read("examples/cv.txt").constraints)
    (Domination(higher='Max', lower='Dep'),)
    """
    from otsolve.formats.a_priori import parse_a_priori, parse_chains

    parse_text = partial(parse_chains, constraints=constraints)
    parse_grid = partial(parse_a_priori, constraints=constraints)
    dominations = read_table(path, sheet, "apriori", parse_grid, parse_text, encoding)
    with naming(name_of(path)):
        return Constraints(constraints.names, a_priori=dominations).a_priori


def read_priors(
    path: str | Path,
    *,
    spread: Spread | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> "Prior":
    """Each constraint's μ and σ². Without a header, ``spread`` must say whether σ or σ² is given.

    >>> read_priors("examples/cv-priors.csv").sigma2_of["Max"]
    4.0
    """
    from otsolve.formats.priors import parse_priors

    if spread is not None:
        require_choice(spread, Spread, "spread")
    parse = partial(parse_priors, spread=spread)
    return read_table(path, sheet, "priors", parse, encoding=encoding)


def write(
    data: Tableaux | ErcSet,
    path: str | Path,
    *,
    format: str | None = None,
    ranking: Sequence[str] | None = None,
) -> tuple[str, ...]:
    """Write a file whole or not at all, and return what its format could not hold.

    The extension names the format, unless ``format`` does. ``ranking`` sets the ranking values of
    a Praat grammar.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     write(read("examples/cv.txt"), f"{folder}/cv.OTGrammar")
    ('the frequencies',)
    """
    from otsolve.formats.writing import serialise, target_of

    target = format or target_of(path)
    with naming(str(path)):
        content, lost = serialise(data, target, ranking)
    write_atomically(path, content)
    return lost


def read_table(
    path: str | Path,
    sheet: str | None,
    usual_sheet: str,
    parse_grid: Callable[[Grid], T],
    parse_text: Callable[[str, str], T | None] = lambda text, source: None,
    encoding: str | None = None,
) -> T:
    """A table from a workbook or a text, unless ``parse_text`` knows the text as something else."""
    data, source = read_bytes(path), name_of(path)
    if reading.is_workbook(data):
        from otsolve.formats.tables.workbook import Workbook

        cure = f'call the right one "{usual_sheet}"'
        return Workbook(data, source).read(parse_grid, sheet, usual_sheet, cure)
    text = reading.plain_text(data, source, sheet, encoding)
    other = parse_text(text, source)
    return parse_grid(parse_delimited(text, source)) if other is None else other
