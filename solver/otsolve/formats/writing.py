"""Data as the bytes of a file, and what the format could not hold.

No writer keeps a list of what it leaves out. The bytes are read back and compared with the data,
so the report cannot drift from the truth, and nothing is written that could not be read again.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from otsolve.formats import table_writer
from otsolve.formats.native import to_native
from otsolve.formats.praat.writer import require_whole_numbers, to_distribution, to_grammar
from otsolve.formats.reading import parse_data
from otsolve.formats.tables import grid_writer
from otsolve.model.constraints import Constraints
from otsolve.model.erc import ErcSet
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require_choice

Target = Literal["otsoft", "csv", "tsv", "xlsx", "erc", "praat", "pairs", "json"]
TARGETS: tuple[str, ...] = get_args(Target)

_EXTENSIONS = {
    ".txt": "otsoft",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".OTGrammar": "praat",
    ".PairDistribution": "pairs",
    ".json": "json",
}


def target_of(path: str | Path) -> str:
    """The format that a file's extension names.

    >>> target_of("stress.otgrammar")
    'praat'
    """
    for extension, target in _EXTENSIONS.items():
        if Path(path).suffix.lower() == extension.lower():
            return target
    raise InputError(
        f"{path}: the extension names no format (use {', '.join(_EXTENSIONS)})", "path"
    )


def serialise(
    data: Tableaux | ErcSet, target: str, ranking: Sequence[str] | None = None
) -> tuple[bytes, tuple[str, ...]]:
    """The contents of a file in a format, and what they lack."""
    require_choice(target, Target, "format")
    if target == "json":
        return to_native(data), ()
    if isinstance(data, ErcSet):
        if target in ("praat", "pairs"):
            raise InputError("Praat has no file for ERCs (write .txt, .csv, .xlsx or .json)")
        content = _table(table_writer.erc_rows(data), target, "ERCs")
    elif target == "pairs":
        return to_distribution(data, ranking), tuple(_lost_from_pairs(data))
    else:
        content = _of_tableaux(data, target, ranking)
    try:
        copy = parse_data(content, "the result")
        if type(copy) is not type(data):
            raise InputError("it would be taken for another kind of table")
    except InputError as error:
        problem = f"the {target} format cannot hold these data; write .json ({error})"
        raise InputError(problem) from None
    return content, tuple(_lost(data, copy))


def _of_tableaux(tableaux: Tableaux, target: str, ranking: Sequence[str] | None) -> bytes:
    match target:
        case "otsoft":
            require_whole_numbers(tableaux, "OTSoft", 2**31 - 1)
            return grid_writer.to_tabbed(table_writer.otsoft_rows(tableaux))
        case "praat":
            return to_grammar(tableaux, ranking)
        case "erc":
            raise InputError("an ERC table cannot hold violation tableaux (choose another format)")
    return _table(table_writer.worded_rows(tableaux, tidy=target != "xlsx"), target, "tableaux")


def _table(rows: grid_writer.Rows, target: str, title: str) -> bytes:
    if target == "xlsx":
        return grid_writer.to_xlsx({title: rows})
    return grid_writer.to_csv(rows, "," if target == "csv" else "\t")


def _lost(data: Tableaux | ErcSet, copy: Tableaux | ErcSet) -> Iterator[str]:
    yield from _lost_declarations(data.constraints, copy.constraints)
    if isinstance(data, Tableaux) and isinstance(copy, Tableaux):
        yield from _lost_from_tableaux(data, copy)
    elif isinstance(data, ErcSet) and isinstance(copy, ErcSet):
        if data.ercs != copy.ercs:
            yield "some of the ERCs"
        elif any(data.labels):
            yield from _respelled(data.labels, copy.labels)


def _lost_from_pairs(tableaux: Tableaux) -> Iterator[str]:
    yield "the constraints and their violations"
    forms = tableaux.forms
    if forms.frequencies[np.bincount(forms.of) > 1].any():
        yield "a form with several parses, so each is written as its best parse"


def _lost_declarations(given: Constraints, kept: Constraints) -> Iterator[str]:
    yield from _respelled(given.names, kept.names)
    if given.abbreviations and given.abbreviations != kept.abbreviations:
        yield "the abbreviations"
    if (given.markedness, given.faithfulness) != (kept.markedness, kept.faithfulness):
        yield "which constraints are markedness and which faithfulness"
    if len(given.a_priori) != len(kept.a_priori):
        yield "the a priori rankings"
    if given.least_weights != kept.least_weights:
        yield "the least weights"


def _lost_from_tableaux(given: Tableaux, kept: Tableaux) -> Iterator[str]:
    if not np.array_equal(given.starts, kept.starts):
        yield "separate tableaux that have the same input"
        return
    if given.outputs != kept.outputs and given.parse_labels == kept.parse_labels:
        yield from _respelled(given.inputs, kept.inputs)  # observed parses have their whole labels
    else:
        yield from _respelled(given.inputs + given.outputs, kept.inputs + kept.outputs)
        if given.hidden and not kept.hidden:
            yield "the labels of the hidden structure"
        elif given.hidden:
            yield from _respelled(given.hidden, kept.hidden)
    if given.dense.shape != kept.dense.shape or not np.allclose(given.dense, kept.dense, 1e-15, 0):
        yield "violations that are negative throughout, which are read as positive"
    before, after = (each.forms.frequencies[each.forms.of] for each in (given, kept))
    if not np.allclose(before, after, 1e-15, 0):
        yield "the frequencies"


def _respelled(given: tuple[str, ...], kept: tuple[str, ...]) -> Iterator[str]:
    if given != kept:
        pairs = zip(given, (*kept, *[""] * len(given)), strict=False)
        before, after = next((pair for pair in pairs if pair[0] != pair[1]), ("", kept[-1:]))
        yield f'labels such as "{before}", which becomes "{after}"'
