"""The contenders in a lattice (Riggle 2004).

A path that is harmonically bounded by others to the same node cannot be the start of a winner,
since whatever follows adds the same violations to them all. So each node keeps only the profiles of
violations that contend, and the work is polynomial in the length of the input. The argument holds
for rankings and for weights alike: they differ only in the test of who contends.
"""

from collections.abc import Callable

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints, sorted_rows
from otsolve.phonology.lattice.graph import Lattice, Step
from otsolve.runtime.limits import enforce

Test = Callable[[Floats], Bools]
"""Which of some different profiles of violations can win."""

_WORTH_TESTING = 24
"""Fewer profiles at an inner node cost less to carry along than to test."""


def contenders(
    lattice: Lattice, can_win: Test, what: str = "the lattice", cure: str = ""
) -> Lattice:
    """The contenders, with a last node for each of their profiles.

    ``what`` and ``cure`` are for the refusal if there are too many.
    """
    steps, work = [], 0
    nodes, marks = np.zeros(1, np.int64), np.zeros((1, lattice.steps[0].table.worst.size), np.int32)
    trimmed = lattice.trimmed().steps
    for step in trimmed:
        first = np.searchsorted(nodes, step.sources)
        sizes = np.searchsorted(nodes, step.sources, "right") - first
        work += int(sizes.sum())
        enforce("candidates", work, f"the search for the contenders of {what}", cure)
        enforce("states", int(sizes.sum()), f"the search for the contenders of {what}", cure)
        # Every arc, once for each profile at its source.
        arcs = np.repeat(np.arange(len(sizes)), sizes)
        sources = np.arange(len(arcs)) + (first - (sizes.cumsum() - sizes))[arcs]
        labels = step.labels[arcs]
        rows = np.empty((len(arcs), 1 + marks.shape[1]), ">i4")  # big-endian bytes sort as numbers
        rows[:, 0] = step.targets[arcs]
        rows[:, 1:] = marks[sources] + step.table.violations[labels]
        distinct, targets = sorted_rows(rows)
        nodes, marks = rows[distinct, 0].astype(np.int64), rows[distinct, 1:].astype(np.int32)
        kept = _contending(nodes, marks, can_win, 1 if step is trimmed[-1] else _WORTH_TESTING)
        nodes, marks, live = nodes[kept], marks[kept], kept[targets]
        renumbered = kept.cumsum() - 1
        steps.append(
            Step(sources[live], renumbered[targets[live]], labels[live], len(nodes), step.table)
        )
    return Lattice(tuple(steps))


def unbounded(profiles: Floats) -> Bools:
    """Which of some different profiles no other is nowhere worse than.

    >>> unbounded(np.array([[0, 2], [1, 1], [1, 2]])).tolist()
    [True, True, False]
    """
    kept = np.zeros(len(profiles), np.bool_)
    # In order of total violations, the best that is left is never simply bounded.
    waiting = np.argsort(profiles.sum(axis=1), kind="stable")
    while waiting.size:
        kept[waiting[0]] = True
        waiting = waiting[(profiles[waiting] < profiles[waiting[0]]).any(axis=1)]
    return kept


def _contending(nodes: Ints, marks: np.ndarray, can_win: Test, untested: int) -> Bools:
    kept = np.ones(len(nodes), np.bool_)
    sizes = np.bincount(nodes)
    ends = sizes.cumsum()
    for node in np.flatnonzero(sizes > untested).tolist():
        rows = slice(ends[node] - sizes[node], ends[node])
        kept[rows] = can_win(marks[rows].astype(np.float64))
    return kept
