"""The arrays behind tableaux, in which a million candidates cost no more than their cells."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, pairwise, repeat
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from otsolve.model.arrays import Floats, Ints, frozen, owned
from otsolve.model.constraints import System
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Violations: TypeAlias = "Floats | csr_array[np.float64]"

ARROW = r" \-> "
"""What Praat writes between an overt form and its parse."""


@dataclass(frozen=True, eq=False, repr=False)
class CandidateTable(System):
    """The candidates of several inputs, one after another.

    The arrays are read-only, and no later change to those that were given reaches them.

    Attributes:
        inputs: The input of each tableau.
        starts: Tableau ``t`` has the candidates from ``starts[t]`` up to ``starts[t + 1]``.
        outputs: The overt form of each candidate. Those that share one in a tableau are its parses.
        violations: Candidates by constraints, as a NumPy array or a SciPy CSR array.
        frequencies: How often each candidate's overt form was observed. A form's frequency may
            stand on one of its parses or on all, and counts once.
        hidden: A label for each candidate's hidden structure, or none at all.
        rows: The file row of each candidate, or none at all.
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
            starts=owned(self.starts, np.int64, "starts"),
            outputs=tuple(self.outputs),
            violations=_owned_table(self.violations),
            frequencies=owned(self.frequencies, np.float64, "frequencies"),
            hidden=tuple(self.hidden) if any(self.hidden) else (),
            rows=owned(self.rows, np.int64, "rows"),
        )
        self._check_shapes()
        self._check_numbers()

    def __len__(self) -> int:
        return len(self.inputs)

    @cached_property
    def dense(self) -> Floats:
        """The violations as a NumPy array."""
        if isinstance(self.violations, np.ndarray):
            return self.violations
        enforce("cells", len(self.outputs) * len(self.constraints), "the table of violations")
        return frozen(self.violations.toarray())

    @cached_property
    def spans(self) -> list[range]:
        """The candidates of each tableau."""
        return [range(*ends) for ends in pairwise(self.starts.tolist())]

    @cached_property
    def tableau_of(self) -> Ints:
        """The tableau of each candidate."""
        return frozen(np.arange(len(self)).repeat(np.diff(self.starts)))

    @cached_property
    def parse_labels(self) -> tuple[str, ...]:
        r"""For each candidate, a label that no other in its tableau has.

        It is ``overt \-> hidden``. Parses that would share one are numbered, as ``overt \-> #2``.
        """
        pairs = zip(self.outputs, self.hidden or repeat(""), strict=False)
        whole = [f"{output}{ARROW}{hidden}" if hidden else output for output, hidden in pairs]
        keys = list(zip(self.tableau_of.tolist(), whole, strict=True))
        numbers = {key: count(1) for key, times in Counter(keys).items() if times > 1}
        return tuple(
            f"{key[1]}{ARROW}#{next(numbers[key])}" if key in numbers else key[1] for key in keys
        )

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


def _owned_table(violations: Any) -> Violations:
    if not hasattr(violations, "tocsr"):
        return owned(violations, np.float64, "violations")

    from scipy.sparse import csr_array

    table: csr_array[np.float64] = csr_array(violations)
    if not table.has_canonical_format:  # SciPy would later put it right in place
        table = table.copy()
        table.sum_duplicates()
    table.data = owned(table.data, np.float64, "violations")
    table.indices = owned(table.indices, table.indices.dtype, "violations")
    table.indptr = owned(table.indptr, table.indptr.dtype, "violations")
    return table
