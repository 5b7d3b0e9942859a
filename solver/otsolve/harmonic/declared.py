"""Harmonic Grammar as a question to ask of a declared system."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from otsolve.model.results.ranking import Weighting
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.lattice.contenders import contenders, unbounded
from otsolve.phonology.lattice.graph import Lattice
from otsolve.ranking.declared.error_driven import Question

_MARGIN = 1 - 1e-6
"""A winner is to be 1 ahead of every loser, as far as a linear program can tell."""


@dataclass(frozen=True)
class WeightedEval:
    """EVAL under weights, one for each column."""

    weights: tuple[float, ...]

    def __call__(self, lattice: Lattice) -> Lattice:
        """The winners, and the rivals within the margin that no one other candidate bounds."""
        return contenders(lattice.best(np.array(self.weights), _MARGIN), unbounded)


def weighing(answer: Callable[[Tableaux], Weighting]) -> Question[Weighting]:
    """The question to which ``answer`` gives the weights that fit listed candidates.

    Every weight is at least 1, so no bounded candidate needs listing to be that far behind.
    """

    def with_positive_weights(tableaux: Tableaux) -> Weighting:
        constraints = tableaux.constraints
        least = constraints.least_weights or (1.0,) * len(constraints)
        return answer(replace(tableaux, constraints=replace(constraints, least_weights=least)))

    return Question(
        with_positive_weights,
        lambda found: WeightedEval(tuple(found.weights.values())) if found.weights else None,
        lambda found: {pair.input for pair in found.conflict},
        unbounded,
    )
