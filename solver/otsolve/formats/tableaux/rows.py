"""Which rows of a table are candidates, what they are called, and how often they were observed."""

import re

import numpy as np
from numpy.typing import NDArray

from otsolve.formats.tableaux.candidates import Labels, latest, repeated_forms
from otsolve.formats.tableaux.columns import Role, Roles
from otsolve.formats.tables import numbers
from otsolve.formats.tables.grid import Codes, Grid
from otsolve.formats.tables.header import column_names
from otsolve.formats.tables.headings import kinds
from otsolve.formats.tables.marks import GARBLED, HANDS, LETTER, SIGNS, Pointer, is_mark, split_mark
from otsolve.model.arrays import Floats, Ints
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError
from otsolve.runtime.limits import enforce

_NOT_INPUTS = {
    re.compile(r'["〃]$|[,;].*\n'): (  # two of them quote the rows between
        "this is a ditto mark (repeat the input, or leave it blank)"
    ),
    re.compile(f"[{HANDS}]"): "a winner's mark stands among the inputs (put it by its candidate)",
}


class CandidateRows:
    """The rows under a header.

    Attributes:
        inputs, outputs, hidden: The labels on each row, as codes. An output has lost its mark.
        candidates: The rows that are candidates.
        opener: For each candidate, the row that has its input.
    """

    def __init__(self, body: Grid, roles: Roles) -> None:
        self._body, self._roles, self._texts = body, roles, body.texts
        self.inputs: Codes = body.codes[:, roles[Role.INPUT]].max(axis=1, initial=0)
        self.outputs: Codes = body.codes[:, roles[Role.OUTPUT]].max(axis=1, initial=0)
        self.hidden: Codes = body.codes[:, roles[Role.HIDDEN]].max(axis=1, initial=0)
        self.candidates, self._form = self._find_candidates()
        enforce("candidates", len(self.candidates), body.source)
        self.opener = latest(self.inputs > 0)[self.candidates]
        self._check_inputs()
        body.require_visible(self.candidates, roles[Role.CONSTRAINT][-1])
        self._marks = self._take_off_marks()
        self.outputs[self.candidates] = self.outputs[self._form]

    def labels(self, codes: Codes) -> tuple[str, ...]:
        """The texts that some codes stand for."""
        return tuple(map(self._texts.__getitem__, codes.tolist()))

    def frequencies(self, head: Grid) -> tuple[Floats, str]:
        """Each row's frequency, and where they came from. A mark counts once if no number does."""
        body, marked = self._body, self._marked()
        stated, sources = np.zeros(len(body)), []
        for column in self._roles[Role.FREQUENCY]:
            stated = numbers.frequencies(body.select([column]))
            sources += [column_names(head, [column])] * bool(stated.any())
            zero = marked & (stated == 0) & (body.codes[:, column] > 0)
            if zero.any() and stated[~marked].any():
                problem = (
                    "the winner has the frequency 0 (remove one of the two marks or, if this "
                    "column is a constraint, put a frequency column before it)"
                )
                raise body.error(int(zero.argmax()), column, problem)
        if np.any(marked & (stated == 0)):
            named = [column for column in self._roles[Role.MARKS] if head.codes[0, column]]
            sources.append(column_names(head, named) or "the marks on the candidates")
        frequencies = np.where(stated > 0, stated, marked)
        of_forms = frequencies[self._form]
        frequencies[self.candidates] = np.maximum(frequencies[self.candidates], of_forms)
        source = " and ".join(sources)
        for column in self._roles[Role.INPUT_FREQUENCY]:
            of_input = numbers.frequencies(body.select([column]))
            given = latest(body.codes[:, column] > 0)[self.candidates]
            for row in self.candidates[given < self.opener]:
                raise body.error(row, column, "this input has no frequency (write one, such as 1)")
            frequencies[self.candidates] *= of_input[given]
            source += f" times {column_names(head, [column])}"
        return frequencies, source

    def _error(self, row: int, role: Role, problem: str) -> InputError:
        return self._body.error(row, self._roles[role][0], problem)

    def _find_candidates(self) -> tuple[Ints, Ints]:
        """The rows that are candidates, and for each the row that has its overt form."""
        codes, constraints = self._body.codes, self._roles[Role.CONSTRAINT]
        has_output = self.outputs > 0
        form = latest(has_output)
        nested = ~has_output & (self.hidden > 0) & (form >= np.maximum(latest(self.inputs > 0), 0))
        others = np.flatnonzero(~has_output & ~nested)
        # A row with nothing but an input opens a tableau, or is a caption if no candidate follows.
        data = [*constraints, *self._roles[Role.HIDDEN], *self._roles[Role.FREQUENCY]]
        for row in others[codes[others][:, data].any(axis=1)]:
            problem = "this row has no candidate (write ∅ for an empty one)"
            raise self._error(row, Role.OUTPUT, problem)
        # In the nested layout, an overt form has a row to itself above its parses.
        headings = np.flatnonzero(has_output[:-1] & nested[1:] & (self.hidden[:-1] == 0))
        is_candidate = has_output | nested
        is_candidate[headings] = codes[headings][:, constraints].any(axis=1)
        candidates = np.flatnonzero(is_candidate)
        return candidates, form[candidates]

    def _check_inputs(self) -> None:
        """Refuse rows that may or may not open a tableau."""
        candidates = self.candidates
        if self.opener[0] < 0:
            problem = "the first candidate has no input (write one here)"
            raise self._error(candidates[0], Role.INPUT, problem)
        for code in np.flatnonzero(np.bincount(self.inputs)).tolist():
            for pattern, problem in _NOT_INPUTS.items():
                if pattern.match(self._texts[code]):
                    raise self._error(int(np.argmax(self.inputs == code)), Role.INPUT, problem)
        labelled, own = self.opener == candidates, self.inputs[candidates]
        if not labelled.all():
            for row in candidates[1:][labelled[1:] & labelled[:-1] & (own[1:] == own[:-1])]:
                blank = self._body.rows[candidates[labelled.argmin()]]
                problem = (
                    f"the input is repeated here but left blank in row {blank}, so this may or may "
                    "not be a new tableau (write inputs on every row, or on first rows only)"
                )
                raise self._error(row, Role.INPUT, problem)

    def _take_off_marks(self) -> Codes:
        """Take the marks off the outputs, and give the mark of each row."""
        marks = np.zeros(len(self._texts), np.int32)
        everything = " ".join(self._texts)
        garbled = [sign for sign in GARBLED if sign in everything]
        if not garbled and not SIGNS.search(everything):
            return marks[self.outputs]
        known = {text: code for code, text in enumerate(self._texts)}
        bare = np.arange(len(known), dtype=np.int32)
        for code in np.flatnonzero(np.bincount(self.outputs)).tolist():
            text = self._texts[code]
            if any(sign in text for sign in garbled):
                problem = f'"{text}" has a garbled mark (save the whole file as UTF-8)'
                raise self._error(int(np.argmax(self.outputs == code)), Role.OUTPUT, problem)
            label, mark = split_mark(text)
            if label:
                bare[code], marks[code] = known.setdefault(label, len(known)), mark
        written, self.outputs, self._texts = self.outputs, bare[self.outputs], list(known)
        return marks[written]

    def _marked(self) -> NDArray[np.bool_]:
        """The rows that a mark gives as observed."""
        marks = self._marks
        for column in self._roles[Role.MARKS]:
            marks = np.maximum(marks, self._body.select([column]).convert(_mark, np.int32)[:, 0])
        if (frowns := marks == Pointer.FROWN).any():
            opener = latest(self.inputs > 0)
            tableau = self.inputs if self.inputs.all() else opener
            for row in np.flatnonzero(frowns & np.isin(tableau, tableau[marks == Pointer.WINNER])):
                problem = (
                    "this tableau has both ☹ and ☞, and authors differ on which is observed "
                    "(put 💣 by the wrong winner)"
                )
                raise self._body.error(int(row), None, problem)
        return np.isin(marks, [Pointer.WINNER, Pointer.FROWN])


def _mark(text: str) -> Pointer:
    """A cell in a column of marks, which may have 1 and 0 or the candidates' letters too."""
    if is_mark(text):
        return split_mark(text)[1]
    if re.fullmatch(LETTER, text):
        return Pointer.NONE
    try:
        return Pointer(numbers.frequency(text, None) > 0)
    except ValueError:
        raise ValueError(
            f'"{text}" stands among the winners\' marks (use ☞, 1 or a blank)'
        ) from None


def unlabelled_parses(tableaux: Tableaux, outputs: Labels, expected: bool) -> list[str]:
    """A clause for the account if rows with no hidden structure share a candidate.

    They are parses if those are ``expected``, if a table has several, or if they have the same
    frequency. Otherwise a row may have been typed twice, and so make a loser win.
    """
    if tableaux.hidden or not (pairs := repeated_forms(tableaux.tableau_of, outputs)).size:
        return []
    if not expected and len(pairs) < 3:
        for first, second in pairs[np.ptp(tableaux.frequencies[pairs], axis=1) > 0]:
            raise InputError(
                f"{tableaux.place(second)}: row {tableaux.row(first)} has this candidate too "
                '(remove one or, if they are parses, add a column headed "hidden")'
            )
    first, second = tableaux.rows[pairs[0]]
    return [f"rows with one candidate, such as {first} and {second}, taken as its parses"]


def refuse_totals(tableaux: Tableaux) -> None:
    """Refuse a row of sums at the foot of a tableau, which would pass for a candidate."""
    lasts = (tableaux.starts[1:] - 1).tolist()
    for start, last in zip(tableaux.starts.tolist(), lasts, strict=False):
        label = tableaux.outputs[last]
        if label.lower().startswith(("total", "sum")) and "total" in kinds(label):
            firsts = [start, 0] if last == lasts[-1] else [start]
            if any(_is_total(tableaux, slice(first, last + 1)) for first in firsts):
                raise InputError(
                    f"{tableaux.place(last)}: this row adds up those above it (remove it)"
                )


def _is_total(tableaux: Tableaux, rows: slice) -> bool:
    """Whether each number in the last of some rows is its column's sum, of two or more in one."""
    *above, last = np.column_stack([tableaux.frequencies[rows], tableaux.dense[rows]])
    summed = np.reshape(above, (-1, len(last)))[:, last != 0]
    several = (np.count_nonzero(summed, axis=0) > 1).any()
    return bool(several and np.allclose(summed.sum(axis=0), last[last != 0]))
