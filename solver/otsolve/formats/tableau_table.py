"""Violation tableaux from a table of cells.

Where inputs are left blank on later rows, each label starts a new tableau, even a repeated one.
Where every row has its input, the rows with one label form one tableau, and rows that repeat a
candidate with its violations are trials, whose frequencies add up.
"""

import re
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from otsolve.formats.tables import numbers
from otsolve.formats.tables.candidates import as_penalties, check_parses, pool_trials
from otsolve.formats.tables.doubts import refuse_doubtful_inputs, refuse_sums
from otsolve.formats.tables.grid import Codes, Grid
from otsolve.formats.tables.header import Role
from otsolve.formats.tables.layout import Layout, find_layout
from otsolve.formats.text import naming
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.runtime.limits import enforce

Mask = NDArray[np.bool_]

_POINTER = re.compile(rf"[{numbers.HANDS}]\ufe0f? *|^[→⇒➔] ")


def parse_tableaux(grid: Grid, positional: bool = False) -> Tableaux:
    """The tableaux in a table.

    >>> rows = [["input", "output", "Onset", "Dep"], ["a", "a", "*!"], ["", "☞ ʔa", "", "*"]]
    >>> parse_tableaux(Grid.of(rows, "example"))[0].candidates[1]
    Candidate(output='ʔa', violations=(0.0, 1.0), frequency=1.0, hidden='')
    """
    layout = find_layout(grid, positional)
    body = layout.body
    inputs, outputs = _codes(layout, "input"), _codes(layout, "output")
    hidden = _codes(layout, "hidden")
    candidates, form = _candidates(layout, outputs, hidden)
    enforce("candidates", len(candidates), body.source)
    _drop_comments(body, inputs, candidates)
    opener = input_row = _latest(inputs > 0)[candidates]
    if opener[0] < 0:
        problem = "the first candidate has no input (write one here)"
        raise body.error(candidates[0], layout.roles["input"], problem)

    refuse_doubtful_inputs(layout, inputs, candidates, opener)
    body.require_visible(candidates, layout.violations[-1])

    texts, outputs, pointed = _without_hands(body, outputs)
    frequencies = _frequencies(layout, pointed)
    frequencies[candidates] = np.maximum(frequencies[candidates], frequencies[form])
    outputs[candidates] = outputs[form]
    violations = as_penalties(numbers.violations(body.select(layout.violations)))

    if np.array_equal(opener, candidates):
        candidates, frequencies = pool_trials(
            candidates, [inputs, outputs, hidden], violations, frequencies
        )
        opener, input_row = inputs[candidates].astype(np.int64), candidates
    starts = np.flatnonzero(np.diff(opener, prepend=-1))
    labels = replace(body, texts=texts).lookup
    with naming(body.source):
        tableaux = Tableaux(
            layout.constraints,
            inputs=tuple(labels(inputs[input_row[starts]])),
            starts=np.append(starts, len(candidates)),
            outputs=tuple(labels(outputs[candidates])),
            violations=_rows(violations, candidates),
            frequencies=frequencies[candidates],
            hidden=tuple(labels(hidden[candidates])) if hidden.any() else (),
            rows=body.rows[candidates],
        )
        check_parses(tableaux, outputs[candidates])
    refuse_sums(layout, tableaux, candidates)
    return tableaux


def _codes(layout: Layout, role: Role) -> Codes:
    if (column := layout.roles.get(role)) is None:
        return np.zeros(len(layout.body), np.int32)
    return layout.body.codes[:, column].copy()


def _latest(mask: Mask) -> Ints:
    """For each row, the nearest row at or above it where ``mask`` holds, or -1."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), -1))


def _candidates(layout: Layout, outputs: Codes, hidden: Codes) -> tuple[Ints, Ints]:
    """The rows that are candidates, and for each the row that has its overt form."""
    body, column = layout.body, layout.roles["output"]
    has_output, has_input = outputs > 0, body.codes[:, layout.roles["input"]] > 0
    form = _latest(has_output)
    nested = ~has_output & (hidden > 0) & (form >= np.maximum(_latest(has_input), 0))
    others = np.flatnonzero(~has_output & ~nested)
    # A row with nothing but an input opens a tableau, or is a caption if no candidate follows.
    data = [*layout.violations, *(c for role, c in layout.roles.items() if role != "input")]
    for row in others[body.codes[others][:, data].any(axis=1)]:
        raise body.error(row, column, "this row has no candidate (write ∅ for an empty one)")
    # In the nested layout, an overt form has a row to itself above its parses.
    headings = np.flatnonzero(has_output[:-1] & nested[1:] & (hidden[:-1] == 0))
    is_candidate = has_output | nested
    is_candidate[headings] = body.codes[headings][:, layout.violations].any(axis=1)
    candidates = np.flatnonzero(is_candidate)
    if not candidates.size:
        raise InputError(f"{body.source}: there are no candidates under the header (add some)")
    return candidates, form[candidates]


def _drop_comments(body: Grid, inputs: Codes, candidates: Ints) -> None:
    """Where inputs share a row with a candidate, a row that has only ``# ...`` opens no tableau."""
    if inputs[candidates[0]]:
        for row in np.setdiff1d(np.flatnonzero(inputs), candidates, assume_unique=True):
            inputs[row] *= not body.texts[inputs[row]].startswith("#")


def _without_hands(body: Grid, outputs: Codes) -> tuple[list[str], Codes, Mask]:
    """The texts and the candidates once any ☞ is off their labels, and the rows that had one."""
    everything = "".join(body.texts)
    if not any(mark in everything for mark in numbers.HANDS + "→⇒➔"):
        return body.texts, outputs, np.zeros(len(body), np.bool_)
    known = {text: code for code, text in enumerate(body.texts)}
    bare = np.arange(len(known), dtype=np.int32)
    for code in np.unique(outputs).tolist():
        label = _POINTER.sub("", body.texts[code]).strip() or body.texts[code]
        bare[code] = known.setdefault(label, len(known))
    return list(known), bare[outputs], bare[outputs] != outputs


def _frequencies(layout: Layout, pointed: Mask) -> Floats:
    """Each row's frequency. A winner's mark counts as one observation where there is no number."""
    body, column = layout.body, layout.roles.get("frequency")
    if layout.hand is not None:
        pointed = pointed | (numbers.frequencies(body.select([layout.hand])) > 0)
    if column is None:
        return pointed.astype(np.float64)
    stated = numbers.frequencies(body.select([column]))
    if stated[~pointed].any():
        for row in np.flatnonzero(pointed & (stated == 0) & (body.codes[:, column] > 0)).tolist():
            problem = (
                "the winner has the frequency 0 (remove one of the two marks or, if this column is "
                "a constraint, put a frequency column before it)"
            )
            raise body.error(row, column, problem)
    return np.where(stated > 0, stated, pointed)


def _rows(violations: Floats, rows: Ints) -> Floats:
    everything = np.array_equal(rows, np.arange(len(violations)))
    return violations if everything else violations[rows]
