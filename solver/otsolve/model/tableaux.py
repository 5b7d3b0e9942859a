"""Violation tableaux, held in arrays so that a million candidates cost no more than their cells."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import TYPE_CHECKING, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from otsolve.model.account import counted
from otsolve.model.arrays import Floats, Ints
from otsolve.model.constraints import Constraints, System
from otsolve.model.forms import Forms
from otsolve.model.observation import Observation
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Violations: TypeAlias = "Floats | csr_array[np.float64]"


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
class Tableaux(System):
    """Tableaux over one constraint set, with the candidates of all of them in one table.

    Attributes:
        inputs: The input of each tableau.
        starts: Tableau ``t`` has the candidates from ``starts[t]`` up to ``starts[t + 1]``.
        outputs: The overt form of each candidate. Those that share one in a tableau are its parses.
        violations: Candidates by constraints, as a NumPy array or a SciPy CSR array.
        frequencies: How often each candidate's overt form was observed. A form's frequency may
            stand on one of its parses or on all, and counts once.
        hidden: A label for each candidate's hidden structure, or none at all.
        rows: The file row of each candidate, or none at all.

    >>> tableaux = Tableaux.from_dict(
    ...     ["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}}, winners={"a": "ʔa"})
    >>> tableaux[0].candidates[1]
    Candidate(output='ʔa', violations=(0.0, 1.0), frequency=1.0, hidden='')
    """

    inputs: tuple[str, ...]
    starts: Ints
    outputs: tuple[str, ...]
    violations: Violations
    frequencies: Floats
    hidden: tuple[str, ...] = ()
    rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        enforce("candidates", len(self.outputs), "the set of tableaux")
        vars(self).update(
            inputs=tuple(self.inputs),
            starts=np.asarray(self.starts, np.int64),
            outputs=tuple(self.outputs),
            violations=self.violations.astype(np.float64, copy=False),
            frequencies=np.asarray(self.frequencies, np.float64),
            hidden=tuple(self.hidden) if any(self.hidden) else (),
            rows=np.asarray(self.rows, np.int64),
        )
        self._check_shapes()
        self._check_numbers()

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

    def __len__(self) -> int:
        return len(self.inputs)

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
    def dense(self) -> Floats:
        """The violations as a NumPy array."""
        if isinstance(self.violations, np.ndarray):
            return self.violations
        enforce("cells", len(self.outputs) * len(self.constraints), "the table of violations")
        return self.violations.toarray()

    @cached_property
    def spans(self) -> list[range]:
        """The candidates of each tableau."""
        return [range(*ends) for ends in pairwise(self.starts.tolist())]

    @cached_property
    def tableau_of(self) -> Ints:
        """The tableau of each candidate."""
        return np.arange(len(self)).repeat(self.starts[1:] - self.starts[:-1])

    @cached_property
    def forms(self) -> Forms:
        """The candidates grouped by overt form."""
        return Forms(self)

    def label(self, candidate: int) -> str:
        """A candidate as it is printed: with its hidden structure, if that has a label."""
        return (self.hidden and self.hidden[candidate]) or self.outputs[candidate]

    def row(self, candidate: int) -> int:
        """A candidate's file row, or 0."""
        return int(self.rows[candidate]) if self.rows.size else 0

    def place(self, candidate: int) -> str:
        """Where a candidate stands, for a message."""
        row = f"row {self.row(candidate)}, " if self.row(candidate) else ""
        label = self.inputs[self.tableau_of[candidate]]
        return f'{row}input "{label}", candidate "{self.outputs[candidate]}"'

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

    def _check_shapes(self) -> None:
        size = len(self.outputs)
        require(self.inputs, "inputs", "a list of at least one input")
        require(
            self.starts.shape == (len(self) + 1,)
            and (self.starts[0], self.starts[-1]) == (0, size),
            "starts",
            "the first candidate of each tableau, followed by the number of candidates",
        )
        for tableau in np.flatnonzero(np.diff(self.starts) < 1):
            raise InputError(
                f'input "{self.inputs[tableau]}" has no candidates (add one or remove the input)',
                "candidates",
            )
        shape = size, len(self.constraints)
        require(self.violations.shape == shape, "violations", "candidates by constraints")
        require(self.frequencies.shape == (size,), "frequencies", "one for each candidate")
        require(len(self.hidden) in (0, size), "hidden", "one label for each candidate")
        require(self.rows.shape in ((0,), (size,)), "rows", "one for each candidate")

    def _check_numbers(self) -> None:
        for candidate in np.flatnonzero(~np.isfinite(self.violations.sum(axis=1))).tolist():
            raise InputError(
                f"{self.place(candidate)}: a violation is not a finite number", "violations"
            )
        impossible = ~np.isfinite(self.frequencies) | (self.frequencies < 0)
        for candidate in np.flatnonzero(impossible).tolist():
            raise InputError(
                f"{self.place(candidate)}: {self.frequencies[candidate]:g} is not a frequency "
                "(use zero or more)",
                "frequencies",
            )
