"""Overt forms: what a listener hears, each with the candidates that are its parses."""

from collections.abc import Iterable
from functools import cached_property
from unicodedata import normalize

import numpy as np

from otsolve.model.arrays import Floats, Ints, frozen
from otsolve.model.candidate_table import CandidateTable
from otsolve.model.observation import Observation
from otsolve.runtime.errors import InputError, suggestion


class Forms:
    """The overt forms of some tableaux, numbered in order of appearance.

    Attributes:
        of: The form of each candidate.
        first: The first parse of each form.
        tableau: The tableau of each form.
        starts: Tableau ``t`` has the forms from ``starts[t]`` up to ``starts[t + 1]``.
    """

    def __init__(self, tableaux: CandidateTable) -> None:
        self._tableaux = tableaux
        numbers = np.arange(len(tableaux.outputs))
        self.of: Ints = numbers
        self.first: Ints = numbers
        self.tableau, self.starts = tableaux.tableau_of, tableaux.starts
        if _may_have_parses(tableaux):
            leaders = _first_parses(tableaux)
            leads = leaders == numbers
            self.of, self.first = (leads.cumsum() - 1)[leaders], np.flatnonzero(leads)
            self.tableau, self.starts = self.tableau[leads], self.first.searchsorted(self.starts)

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def frequencies(self) -> Floats:
        """How often each form was observed."""
        stated = self._tableaux.frequencies
        if len(self) == len(stated):
            return stated
        frequencies = np.zeros(len(self))
        np.maximum.at(frequencies, self.of, stated)
        for candidate in np.flatnonzero((stated > 0) & (stated != frequencies[self.of])).tolist():
            raise InputError(
                f"{self._tableaux.place(candidate)}: parses of one overt form have the frequencies "
                f"{stated[candidate]:g} and {frequencies[self.of[candidate]]:g} (state the form's "
                "frequency once, or give the candidates different labels)",
                "frequencies",
            )
        return frozen(frequencies)

    def parses(self, form: int) -> Ints:
        """The candidates that share a form."""
        span = self._tableaux.spans[self.tableau[form]]
        parses: Ints = span.start + np.flatnonzero(self.of[span.start : span.stop] == form)
        return parses

    def observation(self, form: int) -> Observation:
        """A form with its input and its frequency."""
        tableaux, candidate = self._tableaux, int(self.first[form])
        return Observation(
            tableaux.inputs[self.tableau[form]],
            tableaux.outputs[candidate],
            float(self.frequencies[form]),
            row=tableaux.row(candidate),
        )

    def locate(self, observations: Iterable[Observation]) -> Ints:
        """The form of each observation. Composed and decomposed accents match."""
        return np.fromiter(map(self._locate, observations), np.int64)

    def _locate(self, observation: Observation) -> int:
        label, output = normalize("NFC", observation.input), normalize("NFC", observation.output)
        if label not in self._by_label:
            cause = f"no tableau has this input{suggestion(label, self._by_label)}"
        elif output not in (outputs := self._by_label[label]):
            cause = f"this input has no such candidate{suggestion(output, outputs)}"
        elif (form := outputs[output]) is None:
            cause = "several different tableaux have this input (give each its own label)"
        else:
            return form
        raise InputError(f"{observation}: {cause}", "observations")

    @cached_property
    def _by_label(self) -> dict[str, dict[str, int | None]]:
        """Forms by input and output; None where tableaux that differ share both labels."""
        tableaux = self._tableaux
        inputs = [normalize("NFC", label) for label in tableaux.inputs]
        found: dict[str, dict[str, int | None]] = {label: {} for label in inputs}
        for form, (t, c) in enumerate(zip(self.tableau.tolist(), self.first.tolist(), strict=True)):
            outputs, output = found[inputs[t]], normalize("NFC", tableaux.outputs[c])
            earlier = outputs.setdefault(output, form)
            if earlier not in (form, None) and not self._same_violations(earlier, form):
                outputs[output] = None
        return found

    def _same_violations(self, *forms: int) -> bool:
        tableaux = self._tableaux
        one, other = (tableaux.dense[tableaux.spans[self.tableau[form]]] for form in forms)
        return np.array_equal(one, other)


def _may_have_parses(tableaux: CandidateTable) -> bool:
    """False only if no output is repeated in a tableau, which hashes show far sooner than dicts."""
    keys = np.fromiter(map(hash, tableaux.outputs), np.int64, len(tableaux.outputs))
    keys += tableaux.tableau_of
    keys.sort()
    return bool(np.count_nonzero(keys[1:] == keys[:-1]))


def _first_parses(tableaux: CandidateTable) -> Ints:
    """For each candidate, the first in its tableau that has the same output."""
    firsts: list[int] = []
    for span in tableaux.spans:
        seen: dict[str, int] = {}
        firsts += map(seen.setdefault, tableaux.outputs[span.start : span.stop], span)
    return np.array(firsts)
