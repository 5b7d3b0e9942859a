"""What prediction and fitting need of a way to compute probabilities.

Throughout this folder, values are measured in standard deviations of the noise.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from otsolve.model.arrays import Floats, Ints
from otsolve.model.results.variation.stochastic import Integration


@dataclass(frozen=True)
class FormProbabilities:
    """The probabilities of some overt forms, as a function of the values that can be optimised.

    Attributes:
        at: Gives the probabilities, and their derivatives as forms by constraints.
        work: Roughly how many array elements one call passes over.
        floor: A probability so low that a fit is not to try to raise it.
    """

    at: Callable[[Floats], tuple[Floats, Floats]]
    work: int
    floor: float


class Integrator(Protocol):
    """A method, set to work on some tableaux.

    Attributes:
        name: What results call it.
        usual_error: The error in a probability that is allowed unless another is asked for.
        floor: The least probability that it can tell from zero.
        levels: The ever finer rules that a fit may go through. Those below 0 only guide a start.
    """

    name: Integration
    usual_error: float
    floor: float
    levels: range

    def can_win(self, candidate: int) -> bool:
        """False if the candidate is known to lose whatever the values and the noise."""

    def probabilities(self, values: Floats, error: float) -> tuple[Floats, float]:
        """Each candidate's probability, and their greatest error: ``error``, if within reach."""

    def of_forms(self, forms: Ints, near: Floats, level: int) -> FormProbabilities:
        """The rule of one level for some forms, at its best for values ``near`` these."""
