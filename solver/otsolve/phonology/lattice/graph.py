"""A lattice of candidates (Ellison 1994; Eisner 1997; Riggle 2004), and its optimal paths.

The nodes stand in layers, and every arc leads from one layer to the next. A path from the one node
of the first layer to the last layer is a candidate, and its violations are the sum of its arcs'.

          a         t → t  (NoCoda)        #
    ○ ─────── ○ ═══════════════════ ○ ─────── ○        [at] and [a], from /at/
                    t → ∅  (Max)

The optimum is a shortest path, and the parses of a form are the paths that spell it. Both are
lattices again, so whatever can be asked of all the candidates can be asked of those.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from otsolve.model.arrays import Floats, Ints

Text = tuple[str, ...]
"""What a path writes: segments, and the signs of prosodic structure."""

_EXACT = 2.0**53
"""Whole numbers below this are exact as floats."""

_ROUNDING = 1e-9
"""Harmonies that differ by less than this share of the greatest weight are a tie."""


class Target(NamedTuple):
    """A form to be spelled, by any path that writes ``text`` once the ``silent`` signs are gone."""

    text: Text
    silent: frozenset[str] = frozenset()

    def is_met_by(self, text: Text) -> bool:
        """Whether a candidate with this text is a parse of the form."""
        return audible(text, self.silent) == self.text


def audible(text: Text, silent: frozenset[str]) -> Text:
    """A text without its silent signs."""
    return tuple(sign for sign in text if sign not in silent) if silent else text


@dataclass(frozen=True, eq=False)
class Labels:
    """What arcs may do: the violations of each label, what it writes, and GEN's record of why."""

    violations: Floats
    texts: Sequence[Text]
    edits: Sequence[Any]

    @cached_property
    def worst(self) -> Floats:
        """The most violations of each constraint on any one arc."""
        worst: Floats = self.violations.max(axis=0, initial=0)
        return worst

    @cached_property
    def longest(self) -> int:
        """The most signs that any one arc writes."""
        return max(map(len, self.texts), default=0)

    @cached_property
    def profiles(self) -> list[tuple[float, ...]]:
        """The rows of ``violations``."""
        return list(map(tuple, self.violations.tolist()))


@dataclass(frozen=True, eq=False)
class Step:
    """The arcs from one layer to the next, which has ``size`` nodes. Many lattices share a step."""

    sources: Ints
    targets: Ints
    labels: Ints
    size: int
    table: Labels
    _leaving: dict[Any, Any] = field(default_factory=dict, repr=False)

    def only(self, arcs: Ints) -> "Step":
        """The same layers, joined by some of the arcs."""
        sources, targets = self.sources[arcs], self.targets[arcs]
        return Step(sources, targets, self.labels[arcs], self.size, self.table)

    def costs(self, weights: Floats) -> Floats:
        """The weighted sum of each arc's violations."""
        costs: Floats = (self.table.violations @ weights)[self.labels]
        return costs

    def arcs(self) -> Iterator[tuple[int, int, int]]:
        """The source, the target and the label of each arc."""
        return zip(self.sources.tolist(), self.targets.tolist(), self.labels.tolist(), strict=True)

    def leaving(self, node: int, silent: frozenset[str]) -> dict[Text, list[tuple[int, int]]]:
        """The target and the label of each arc from a node, by what is heard of it."""
        found: dict[Text, list[tuple[int, int]]] | None = self._leaving.get((node, silent))
        if found is None:
            found = self._leaving[node, silent] = {}
            for _, target, label in self.only(np.flatnonzero(self.sources == node)).arcs():
                heard = audible(self.table.texts[label], silent)
                found.setdefault(heard, []).append((target, label))
        return found


@dataclass(frozen=True, eq=False)
class Lattice:
    """Some candidates of one input. It is false if there are none."""

    steps: tuple[Step, ...]

    def __bool__(self) -> bool:
        return bool(self.steps[-1].sources.size)

    def count(self) -> float:
        """The number of paths, which is exact up to 2⁵³."""
        paths: Any = np.ones(1)
        for step in self.steps:
            paths = np.bincount(step.targets, paths[step.sources], step.size)
        return float(paths.sum())

    def some_violations(self) -> Floats:
        """The violations of one candidate, in a lattice where every arc is on a path."""
        node, total = 0, np.zeros(len(self.steps[0].table.worst))
        for step in self.steps:
            arc = np.argmax(step.sources == node)
            node, total = step.targets[arc], total + step.table.violations[step.labels[arc]]
        return total

    def trimmed(self) -> "Lattice":
        """The same candidates, without the arcs that lead to a dead end."""
        return self._backward(lambda depth, arcs: arcs)

    def best(self, weights: Floats, margin: float = 0) -> "Lattice":
        """The candidates of greatest harmony, and at least all that are within ``margin`` of it."""
        return self._shortest(weights, margin + _ROUNDING * float(np.abs(weights).max()))

    def optimal(self, order: Sequence[int]) -> "Lattice":
        """The candidates that survive the constraints in these columns, highest first.

        Strict domination is a weighting in which each constraint outweighs all that the lower ones
        can assign. One pass takes as many constraints as keep those weights exact.
        """
        lattice, waiting = self, list(order)
        while waiting and (lattice is self or any(len(s.sources) > 1 for s in lattice.steps)):
            bases = 1 + np.sum([step.table.worst for step in lattice.steps], axis=0)
            weights, span = np.zeros(len(bases)), 1.0
            while waiting and span * bases[waiting[0]] < _EXACT:
                column = waiting.pop(0)
                weights *= bases[column]
                weights[column], span = 1, span * bases[column]
            lattice = lattice._shortest(weights, 0)
        return lattice

    def parses(self, form: Target) -> "Lattice":
        """The candidates that spell a form. A node here is a node there and a place in the form."""
        text, silent = form
        nodes, steps = {(0, 0): 0}, []
        for step in self.steps:
            following: dict[tuple[int, int], int] = {}
            arcs = []
            for (node, spelled), source in nodes.items():
                leaving = step.leaving(node, silent)
                earliest = len(text) if step is self.steps[-1] else spelled
                for end in range(earliest, min(spelled + step.table.longest, len(text)) + 1):
                    for target, label in leaving.get(text[spelled:end], ()):
                        reached = following.setdefault((target, end), len(following))
                        arcs.append((source, reached, label))
            sources, targets, labels = np.array(arcs, np.int64).reshape(-1, 3).T
            steps.append(Step(sources, targets, labels, len(following), step.table))
            nodes = following
        return Lattice(tuple(steps))

    def _shortest(self, weights: Floats, tolerance: float) -> "Lattice":
        distance, distances = np.zeros(1), []
        for step in self.steps:
            through = distance[step.sources] + step.costs(weights)
            distance = np.full(step.size, np.inf)
            np.minimum.at(distance, step.targets, through)
            distances.append((through, distance))

        def tight(depth: int, arcs: Ints) -> Ints:
            through, least = distances[depth]
            return arcs[through[arcs] <= least[self.steps[depth].targets[arcs]] + tolerance]

        return self._backward(tight)

    def _backward(self, choose: Callable[[int, Ints], Ints]) -> "Lattice":
        """From the end, keep what ``choose`` picks of the arcs into the nodes kept so far."""
        wanted, steps = np.ones(self.steps[-1].size, np.bool_), []
        for depth in reversed(range(len(self.steps))):
            step = self.steps[depth]
            steps.append(step.only(choose(depth, wanted[step.targets].nonzero()[0])))
            wanted = np.zeros(self.steps[depth - 1].size if depth else 1, np.bool_)
            wanted[steps[-1].sources] = True
        return Lattice(tuple(reversed(steps)))
