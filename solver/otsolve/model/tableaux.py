"""Violation tableaux: how they are built, looked into, and given observations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from numbers import Real
from typing import Any, Self
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from otsolve.model.account import counted
from otsolve.model.arrays import Ints, frozen
from otsolve.model.candidate_table import ARROW, CandidateTable
from otsolve.model.candidate_table import Violations as Violations
from otsolve.model.constraints import Constraints
from otsolve.model.forms import Forms
from otsolve.model.observation import Observation
from otsolve.runtime.arguments import checked
from otsolve.runtime.errors import InputError, suggestion
from otsolve.runtime.limits import enforce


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
    >>> tableaux["a"].candidates[1]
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
            violations=frozen(np.array([row.violations for row in rows], np.float64)),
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
        rows = {label: [Candidate(*row) for row in own.items()] for label, own in tableaux.items()}
        built = cls.of(constraints, map(Tableau, rows, rows.values()))
        return built.observe(winners) if winners else built

    @classmethod
    def from_functions(
        cls,
        inputs: Iterable[Any],
        gen: Callable[[Any], Iterable[Any]],
        constraints: Mapping[str, Callable[[Any, Any], float]],
        overt: Callable[[Any], str] | None = None,
    ) -> Self:
        """Build from your own GEN, and constraints that judge an input and a candidate.

        Inputs and candidates may be any objects, and are labelled by ``str``. With ``overt``, which
        gives what is heard of a candidate, its label is hidden structure.

        >>> Tableaux.from_functions(
        ...     ["tak"], lambda ur: [ur, ur[:-1]], {"Max": lambda ur, sr: len(ur) - len(sr)}
        ... )[0].candidates[1]
        Candidate(output='ta', violations=(1.0,), frequency=0.0, hidden='')
        """
        tableaux, size = [], 0
        for given in inputs:
            candidates = []
            for each in gen(given):
                enforce("candidates", (size := size + 1), "what GEN has made")
                marks = [
                    _marks(name, judge(given, each), each) for name, judge in constraints.items()
                ]
                heard, hidden = (overt(each), str(each)) if overt else (str(each), "")
                candidates.append(Candidate(heard, marks, hidden=hidden))
            tableaux.append(Tableau(str(given), candidates))
        return cls.of(constraints, tableaux)

    @checked
    def __getitem__(self, tableau: int | str) -> Tableau:
        """The tableau at a position, or the first that has an input."""
        if isinstance(tableau, str):
            if tableau not in self:
                raise InputError(f'there is no input "{tableau}"{suggestion(tableau, self.inputs)}')
            tableau = self._positions[normalize("NFC", tableau)]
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

    def __contains__(self, item: object) -> bool:
        if isinstance(item, str):
            return normalize("NFC", item) in self._positions
        return any(item == tableau for tableau in self)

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

    @checked
    def observe(self, observations: Mapping[str, str] | Iterable[Observation]) -> Self:
        """The same tableaux, with their frequencies replaced by these observations.

        They may be given as ``{input: winner}``. An output may be one of ``parse_labels``.
        """
        if isinstance(observations, Mapping):
            observations = [Observation(*pair) for pair in observations.items()]
        observations = list(observations)
        tableaux = self._exposing_parses(observations)
        counts = [observation.count for observation in observations]
        found = tableaux.forms.locate(observations)
        frequencies = np.bincount(found, counts, len(tableaux.forms))
        return tableaux.with_frequencies(frequencies, counted(observation=len(observations)))

    def observations(self) -> tuple[Observation, ...]:
        """The frequencies, as one observation for each overt form that has any."""
        return tuple(map(self.forms.observation, np.flatnonzero(self.forms.frequencies).tolist()))

    def most_frequent(self) -> Self:
        """The same tableaux, with only the most frequent overt form of each input observed."""
        forms = self.forms
        most = np.maximum.reduceat(forms.frequencies, forms.starts[:-1])[forms.tableau]
        source = f"{self.reading.winners or 'the frequencies'}, the most frequent only"
        return self.with_frequencies(np.where(forms.frequencies == most, most, 0), source)

    def with_frequencies(self, of_forms: NDArray[np.number], source: str = "") -> Self:
        """The same tableaux, with a new frequency for each of ``forms``, from ``source``."""
        frequencies = np.zeros(len(self.outputs))
        frequencies[self.forms.first] = of_forms
        reading = replace(self.reading, winners=source)
        return replace(self, frequencies=frozen(frequencies), reading=reading)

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

    @cached_property
    def _positions(self) -> dict[str, int]:
        """The first tableau that has each input."""
        return {normalize("NFC", self.inputs[t]): t for t in reversed(range(len(self)))}

    def _exposing_parses(self, observations: Iterable[Observation]) -> Self:
        """The same tableaux, where an observed parse and its rivals are forms of their own."""
        observed = {(o.input, o.output) for o in observations if ARROW in o.output}
        if not observed:
            return self
        inputs = map(self.inputs.__getitem__, self.tableau_of.tolist())
        named = [pair in observed for pair in zip(inputs, self.parse_labels, strict=True)]
        exposed = np.isin(self.forms.of, self.forms.of[named])
        return replace(
            self,
            outputs=tuple(np.where(exposed, self.parse_labels, self.outputs).tolist()),
            hidden=tuple(np.where(exposed, "", self.hidden or "").tolist()),
        )


def _marks(constraint: str, returned: object, candidate: object) -> float:
    if not isinstance(returned, Real | np.bool_):
        cause = f'"{constraint}" gave {returned!r} for the candidate "{candidate}"'
        raise InputError(f"{cause} (return a number of violations)", "constraints")
    return float(returned)
