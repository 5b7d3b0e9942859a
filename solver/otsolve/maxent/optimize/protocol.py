"""What the optimiser, the restarts and the standard errors need to know of a likelihood.

Nothing in this folder knows of candidates, so they need not be listed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np

from otsolve.model.arrays import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array


Hessian: TypeAlias = "Floats | csr_array[np.float64]"


@dataclass(frozen=True)
class Loss:
    """The negative log likelihood at some weights.

    Attributes:
        hessian: Computes the Hessian there. It is given a probability, and may leave out the
            candidates that are less probable than that.
        estimate: Computes a rough Hessian for much less, if that can be done.
        posteriors: The probabilities of hidden structures given the data, in any fixed order.
            They tell apart optima that are equally good.
    """

    value: float
    gradient: Floats
    hessian: Callable[[float], Hessian]
    posteriors: Floats = field(default_factory=lambda: np.empty(0))
    estimate: Callable[[], Floats] | None = None


class Likelihood(Protocol):
    """The likelihood of some data, as a function of the weights. Subclass it for the defaults.

    Attributes:
        observations: The total frequency.
        scales: The typical size of each constraint's violations, to within a factor of ten or so.
        convex: Whether the loss is known to be convex, so that one start is enough.
        hessian_cost: How many gradients a dense Hessian is worth, or 0 to compute one every step.
    """

    observations: float
    scales: Floats
    convex: bool
    hessian_cost: int = 0

    def at(self, weights: Floats) -> Loss:
        """The loss and its derivatives."""

    def gram(self, information: Floats) -> Floats:
        """A symmetric matrix whose null space is the changes of weights that the data cannot see.

        By default that is ``information``, the Hessian at the optimum, less its rounding error.
        """
        curved = np.abs(information.diagonal()) > 1e-20 * self.observations * self.scales**2
        return np.where(np.outer(curved, curved), information, 0)
