"""The options that every operation which fits weights has in common."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from math import inf
from typing import TypedDict, TypeVar

from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce

Operation = TypeVar("Operation", bound=Callable[..., object])


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How hard to look for the best weights.

    Attributes:
        restarts: With hidden structure, the number of random starts.
        solver_start: With hidden structure, also start from a grammar that the solver finds.
        seed: For whatever is random.
        tolerance: The projected gradient at which a fit has converged.
        max_iterations: The most steps to try from each start.
    """

    restarts: int = 3
    solver_start: bool = True
    seed: int = 0
    tolerance: float = 1e-7
    max_iterations: int = 1000

    def __post_init__(self) -> None:
        require(self.restarts >= 0, "restarts", "zero or more")
        enforce("results", self.restarts, "the number of restarts")
        require(self.seed >= 0, "seed", "zero or more")
        require(0 < self.tolerance < inf, "tolerance", "a positive number")
        require(self.max_iterations > 0, "max_iterations", "one or more")


class SearchKeywords(TypedDict, total=False):
    """``SearchOptions`` as keyword arguments, for type checkers."""

    restarts: int
    solver_start: bool
    seed: int
    tolerance: float
    max_iterations: int


def with_search_options(operation: Operation) -> Operation:
    """Spell out an operation's ``**options`` in its signature, each with its type and default.

    The codec, the command line and ``help`` all read the signature.
    """
    written = signature(operation)
    *own, options = written.parameters.values()
    shared = signature(SearchOptions).parameters.values()
    vars(operation)["__signature__"] = written.replace(parameters=[*own, *shared])
    del operation.__annotations__[options.name]
    operation.__annotations__.update({each.name: each.annotation for each in shared})
    return operation
