"""Reading and writing files, in whichever format they have.

A file's contents tell its format, never its name. A reader is loaded only when a file needs it.
"""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from otsolve.formats.delimited import parse_delimited
from otsolve.formats.erc_table import is_comparative, parse_ercs
from otsolve.formats.grid import Grid
from otsolve.formats.tableau_table import parse_tableaux
from otsolve.formats.text import decode, name_of, naming, read_bytes
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.erc import ErcSet
from otsolve.model.errors import InputError, require_choice
from otsolve.model.observation import Observation
from otsolve.model.tableaux import Tableaux

if TYPE_CHECKING:
    from otsolve.formats.workbook import Workbook
    from otsolve.model.prior import Prior

T = TypeVar("T")

Format = Literal["otsoft", "csv", "xlsx", "erc", "praat", "json"]
FORMATS: tuple[str, ...] = get_args(Format)

_WORKBOOK_MARKS = b"PK\3\4", b"\xd0\xcf\x11\xe0"  # a zip archive, and Excel's older container


def read(
    path: str | Path, *, format: str | None = None, sheet: str | None = None
) -> Tableaux | ErcSet:
    """The tableaux or ERCs in a file, or on standard input for ``"-"``."""
    source, content = name_of(path), _content(path)
    if isinstance(content, str):
        if '"ooTextFile' in content[:100]:
            from otsolve.formats.praat import parse_grammar

            return parse_grammar(content, source)
        grid = parse_delimited(content, source)
    else:
        grid = content.grid(sheet or next(s for s in content.sheets if len(content.grid(s))))
    return parse_ercs(grid) if is_comparative(grid) else parse_tableaux(grid)


def read_tableaux(
    path: str | Path, *, format: str | None = None, sheet: str | None = None
) -> Tableaux:
    """As ``read``, for a caller that needs violation tableaux."""
    data = read(path, format=format, sheet=sheet)
    if not isinstance(data, Tableaux):
        raise InputError(f"{name_of(path)}: this has ERCs (give violation tableaux)", "path")
    return data


def read_observations(path: str | Path) -> tuple[Observation, ...]:
    """The observations in a table or a Praat PairDistribution."""
    from otsolve.formats.observation_table import parse_observations
    from otsolve.formats.praat import parse_distribution, praat_class

    source, content = name_of(path), _content(path)
    if praat_class(content):
        return parse_distribution(content, source)
    return parse_observations(parse_delimited(content, source))


def read_a_priori(path: str | Path, constraints: Constraints) -> tuple[Domination, ...]:
    """The rankings in a file."""
    from otsolve.formats.a_priori import has_chains, parse_chains, parse_matrix

    source, content = name_of(path), _content(path)
    if has_chains(content):
        return tuple(parse_chains(content, source, constraints))
    return tuple(parse_matrix(parse_delimited(content, source), constraints))


def read_priors(path: str | Path, *, spread: Literal["sigma", "sigma2"] | None = None) -> "Prior":
    """The priors in a file."""
    from otsolve.formats.priors import parse_priors

    return parse_priors(parse_delimited(_content(path), name_of(path)), spread)


def write(
    data: Tableaux | ErcSet, path: str | Path, *, format: str | None = None
) -> tuple[str, ...]:
    """Write data, and return what the format could not hold."""
    from otsolve.formats.writing import write

    return write(data, path, format=format)


def _content(path: str | Path) -> "str | Workbook":
    data = read_bytes(path)
    if not data.startswith(_WORKBOOK_MARKS):
        return decode(data, name_of(path))
    from otsolve.formats.workbook import Workbook

    return Workbook(data, name_of(path))
