"""The syllable system of Bane, Kirby, Riggle and Sylak (2011): their Table 1 and filter (15).

An input is a string over C and V. A candidate deletes and inserts segments to make a string of
syllables (C)(C)(V)V(C)(C). Its contenders are found as in Riggle (2004): the candidates are the
paths through a lattice whose nodes pair a place in the input with a slot in the syllable, and a
path that is harmonically bounded by others to the same node cannot be the start of a winner. So a
node keeps its contenders only, and the work is polynomial in the length of the input.
"""

from collections.abc import Sequence
from functools import cache
from itertools import product
from operator import add
from typing import NamedTuple

import numpy as np

from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Candidate, Tableau, Tableaux
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.typologies.contenders import contender_mask

TABLE_1 = (
    *("*C", "Onset", "*Coda", "*ComplexCoda"),
    *("Dep", "DepC", "DepV", "Max", "MaxC", "MaxV"),
)
FURTHER = ("*V", "*ComplexOnset", "*ComplexNucleus")
_EMPTY = "∅"


class _Slot(NamedTuple):
    """A place in the syllable: what fills it, and what filling it after another slot violates."""

    segment: str
    after: dict[str, tuple[str, ...]]


_SYLLABLE = {
    "onset": _Slot("C", {"edge": ()}),
    "onset 2": _Slot("C", {"onset": ("*ComplexOnset",)}),
    "nucleus": _Slot("V", {"edge": ("Onset",), "onset": (), "onset 2": ()}),
    "nucleus 2": _Slot("V", {"nucleus": ("*ComplexNucleus",)}),
    "coda": _Slot("C", {"nucleus": ("*Coda",), "nucleus 2": ("*Coda",)}),
    "coda 2": _Slot("C", {"coda": ("*ComplexCoda",)}),
}
_FINAL = ("nucleus", "nucleus 2", "coda", "coda 2")

_Paths = dict[tuple[int, ...], list[str]]
"""The outputs so far, by their violations."""
_Column = dict[tuple[str, bool], _Paths]
"""The nodes at one place in the input, by the slot last filled and whether its syllable has an
input segment yet. A syllable without one improves on nothing, and to bar it leaves no cycles."""


def generate_syllables(
    *,
    length: int = 5,
    inputs: Sequence[str] = (),
    constraints: Sequence[str] = TABLE_1,
    ties: int = 32,
) -> Tableaux:
    """The contenders of C/V strings. The defaults give the paper's system.

    Args:
        length: Every string of up to this many segments is an input, unless ``inputs`` are given.
        inputs: Strings over C and V.
        constraints: Any of Table 1's, ``*V``, ``*ComplexOnset`` and ``*ComplexNucleus``.
        ties: The most outputs to list with the same violations, shortest first. The number of
            ways to tie grows exponentially with length.

    >>> generate_syllables(inputs=["VC"], constraints=["Onset", "*Coda", "Max", "Dep"]).outputs
    ('CV.CV', '∅', 'CVC', 'V.CV', 'V', 'VC')
    """
    require(length > 0, "length", "one or more")
    require(ties > 0, "ties", "one or more")
    require(constraints, "constraints", "a list of at least one constraint")
    known = Constraints(TABLE_1 + FURTHER)
    names = tuple(known.ranking(known.columns(constraints, "constraints")))
    strings = _checked(inputs) or _all_strings(length)
    lattice, tableaux, size = _Lattice(names, ties), {}, 0
    for string in sorted(strings):
        tableaux[string] = Tableau(string, lattice.contenders(string))
        size += len(tableaux[string].candidates)
        enforce("candidates", size, "the syllable system", "use shorter inputs")
        report("inputs", len(tableaux), len(strings))
    return Tableaux.of(names, map(tableaux.__getitem__, strings))


def _checked(inputs: Sequence[str]) -> list[str]:
    require(not isinstance(inputs, str), "inputs", 'a list of strings, such as ["CVC"]')
    for string in inputs:
        if not string or string.upper().strip("CV"):
            raise InputError(f'"{string}" is not an input (write C and V only)', "inputs")
    return list(dict.fromkeys(map(str.upper, inputs)))


def _all_strings(length: int) -> list[str]:
    at_least = length * 2 ** min(length, 64)
    enforce("candidates", at_least, f"every string of up to {length} segments", "name the inputs")
    return ["".join(string) for n in range(length) for string in product("CV", repeat=n + 1)]


class _Lattice:
    """Keeps the columns of the last input, since the next one may begin in the same way."""

    def __init__(self, names: tuple[str, ...], ties: int) -> None:
        self._ties = ties
        self._cost = cache(lambda violated: tuple(int(name in violated) for name in names))
        self._prefix = ""
        self._columns = [self._column({}, "")]

    def contenders(self, string: str) -> list[Candidate]:
        while not string.startswith(self._prefix):
            self._prefix = self._prefix[:-1]
            self._columns.pop()
        for segment in string[len(self._prefix) :]:
            self._columns.append(self._column(self._columns[-1], segment))
        self._prefix = string
        return [
            Candidate(output.rstrip(".") or _EMPTY, violations)
            for violations, outputs in sorted(self._columns[-1]["edge", False].items())
            for output in outputs
        ]

    def _column(self, before: _Column, segment: str) -> _Column:
        """The nodes reached by deleting or parsing one more segment, and then inserting any."""
        column: _Column = {}

        def deleting(node: tuple[str, bool]) -> tuple[_Paths, str, tuple[str, ...]]:
            return before.get(node, {}), "", ("Max", f"Max{segment}")

        def fill(anchored: bool) -> None:
            for name, slot in _SYLLABLE.items():
                arcs, written = [deleting((name, anchored))], slot.segment
                for last, violated in slot.after.items():
                    marks = (*violated, f"*{written}")
                    inserted = (*marks, "Dep", f"Dep{written}")
                    arcs.append((column.get((last, anchored), {}), written, inserted))
                    if anchored and written == segment:
                        arcs += [(before.get((last, a), {}), written, marks) for a in (False, True)]
                column[name, anchored] = self._best(arcs)

        fill(anchored=True)
        closing = [(column[name, True], ".", ()) for name in _FINAL]
        edge = self._best([deleting(("edge", False)), *closing])
        column["edge", False] = edge if segment else {self._cost(()): [""]}
        fill(anchored=False)
        return column

    def _best(self, arcs: Sequence[tuple[_Paths, str, tuple[str, ...]]]) -> _Paths:
        """The contenders among paths extended along arcs, each of which writes and violates."""
        reached: dict[tuple[int, ...], set[str]] = {}
        for paths, written, violated in arcs:
            cost = self._cost(violated)
            for violations, outputs in paths.items():
                tied = reached.setdefault(tuple(map(add, violations, cost)), set())
                tied.update(output + written for output in outputs)
        if not reached:
            return {}
        contends = contender_mask(np.array(list(reached), np.float64))
        return {
            violations: sorted(tied, key=lambda output: (len(output), output))[: self._ties]
            for (violations, tied), kept in zip(reached.items(), contends, strict=True)
            if kept
        }
