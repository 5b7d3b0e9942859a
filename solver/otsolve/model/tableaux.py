"""Violation tableaux: how they are built, looked into, and given observations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from otsolve.model.account import counted
from otsolve.model.arrays import Ints
from otsolve.model.candidate_table import CandidateTable
from otsolve.model.candidate_table import Violations as Violations
from otsolve.model.constraints import Constraints
from otsolve.model.forms import Forms
from otsolve.model.observation import Observation
from otsolve.runtime.errors import InputError


@dataclass(frozen=True)
class Candidate:
    """One row of a tableau. ``hidden`` labels this parse of the overt form ``output``."""

    output: str
    violations: Sequence[float]
    frequency: float = 0.0
    hidden: str = ""


@dataclass(frozen=True)
class Tableau:
    """An input and its candidates."""

    input: str
    candidates: Sequence[Candidate]


@dataclass(frozen=True, eq=False, repr=False)
class Tableaux(CandidateTable):
    """Tableaux over one constraint set, with the candidates of all of them in one table.

    The attributes are those of ``CandidateTable``.

    >>> tableaux = Tableaux.from_dict(
    ...     ["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}}, winners={"a": "ʔa"})
    >>> tableaux[0].candidates[1]
    Candidate(output='ʔa', violations=(0.0, 1.0), frequency=1.0, hidden='')
    """

    @classmethod
    def of(cls, constraints: Constraints | Iterable[str], tableaux: Iterable[Tableau]) -> Self:
        """Gather separate tableaux."""
        constraints, tableaux = Constraints.of(constraints), list(tableaux)
        for tableau in tableaux:
            for row in tableau.candidates:
                if len(row.violations) != len(constraints):
                    raise InputError(
                        f'input "{tableau.input}", candidate "{row.output}": {len(row.violations)} '
                        f"violations for {len(constraints)} constraints (give one for each)",
                        "violations",
                    )
        rows = [row for tableau in tableaux for row in tableau.candidates]
        return cls(
            constraints,
            inputs=tuple(tableau.input for tableau in tableaux),
            starts=np.cumsum([0, *(len(tableau.candidates) for tableau in tableaux)]),
            outputs=tuple(row.output for row in rows),
            violations=np.array([row.violations for row in rows], np.float64),
            frequencies=np.array([row.frequency for row in rows], np.float64),
            hidden=tuple(row.hidden for row in rows),
        )

    @classmethod
    def from_dict(
        cls,
        constraints: Constraints | Iterable[str],
        tableaux: Mapping[str, Mapping[str, Sequence[float]]],
        winners: Mapping[str, str] | None = None,
    ) -> Self:
        """Build from ``{input: {output: violations}}`` and, if known, ``{input: winner}``."""
        built = cls.of(
            constraints,
            (
                Tableau(label, [Candidate(*row) for row in candidates.items()])
                for label, candidates in tableaux.items()
            ),
        )
        return built.observe(Observation(*pair) for pair in winners.items()) if winners else built

    def __getitem__(self, tableau: int) -> Tableau:
        tableau = range(len(self))[tableau]
        rows = slice(self.starts[tableau], self.starts[tableau + 1])
        candidates = map(
            Candidate,
            self.outputs[rows],
            map(tuple, self.dense[rows].tolist()),
            self.frequencies[rows].tolist(),
            self.hidden[rows] or repeat(""),
        )
        return Tableau(self.inputs[tableau], tuple(candidates))

    def __iter__(self) -> Iterator[Tableau]:
        return map(self.__getitem__, range(len(self)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tableaux):
            return NotImplemented
        return self is other or (
            (self.constraints, self.inputs, self.outputs, self.hidden)
            == (other.constraints, other.inputs, other.outputs, other.hidden)
            and np.array_equal(self.starts, other.starts)
            and np.array_equal(self.forms.frequencies, other.forms.frequencies)
            and not np.sum(self.violations != other.violations)
        )

    def __repr__(self) -> str:
        candidates, constraints = self.violations.shape
        return f"<Tableaux: {len(self)} inputs, {candidates} candidates, {constraints} constraints>"

    @property
    def account(self) -> str:
        """One line that says what was read, what was passed over and what was assumed."""
        candidates, constraints = self.violations.shape
        sizes = counted(input=len(self), candidate=candidates, constraint=constraints)
        return self.reading.line(sizes if self.frequencies.any() else f"{sizes}; no winners")

    @cached_property
    def forms(self) -> Forms:
        """The candidates grouped by overt form."""
        return Forms(self)

    def observe(self, observations: Iterable[Observation]) -> Self:
        """The same tableaux, with their frequencies replaced by these observations."""
        observations = list(observations)
        counts = [observation.count for observation in observations]
        found = self.forms.locate(observations)
        return self.with_frequencies(np.bincount(found, counts, len(self.forms)))

    def observations(self) -> tuple[Observation, ...]:
        """The frequencies, as one observation for each overt form that has any."""
        return tuple(map(self.forms.observation, np.flatnonzero(self.forms.frequencies).tolist()))

    def most_frequent(self) -> Self:
        """The same tableaux, with only the most frequent overt form of each input observed."""
        forms = self.forms
        most = np.maximum.reduceat(forms.frequencies, forms.starts[:-1])[forms.tableau]
        return self.with_frequencies(np.where(forms.frequencies == most, most, 0))

    def with_frequencies(self, of_forms: NDArray[np.number]) -> Self:
        """The same tableaux, with a new frequency for each of ``forms``."""
        frequencies = np.zeros(len(self.outputs))
        frequencies[self.forms.first] = of_forms
        return replace(self, frequencies=frequencies)

    def take(self, candidates: Ints) -> Self:
        """Only these candidates, given in ascending order, and the tableaux that keep any."""
        kept, sizes = np.unique(self.tableau_of[candidates], return_counts=True)
        chosen = candidates.tolist()
        return replace(
            self,
            inputs=tuple(self.inputs[t] for t in kept.tolist()),
            starts=np.append(0, np.cumsum(sizes)),
            outputs=tuple(self.outputs[c] for c in chosen),
            violations=self.violations[candidates],
            frequencies=self.forms.frequencies[self.forms.of[candidates]],
            hidden=self.hidden and tuple(self.hidden[c] for c in chosen),
            rows=self.rows[candidates] if self.rows.size else self.rows,
        )
