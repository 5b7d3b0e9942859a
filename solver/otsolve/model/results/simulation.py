"""The design and the outcome of a Monte Carlo study of the mixture learners."""

import math
from dataclasses import dataclass
from typing import Literal

from otsolve.model.results.mixture import Method
from otsolve.model.results.outcome import Outcome, Result
from otsolve.runtime.errors import require, require_choice

Speakers = Literal["both", "without", "with"]


@dataclass(frozen=True)
class Study:
    """What to simulate. The defaults are the study of Bane et al. (2011), with both methods.

    Attributes:
        languages: The numbers of target languages.
        pairs: The numbers of input–output pairs for each language.
        trials: Trials in each cell.
        speakers: Whether observations say which language's speaker they come from.
        methods: The learners, which all get the same samples.
        weights: Unequal shares of the sample, one for each language. They then fix the number.
        noise: The rate at which an output is replaced by any of its input's overt forms.
        weighted, min_cluster: The options of the betweenness method.
        seed: The source of every target and sample.
    """

    languages: tuple[int, ...] = (1, 2, 3, 4, 5)
    pairs: tuple[int, ...] = (2, 5, 10, 15, 20, 25, 30)
    trials: int = 100
    speakers: Speakers = "both"
    methods: tuple[Method, ...] = ("likelihood", "betweenness")
    weights: tuple[float, ...] = ()
    noise: float = 0.0
    weighted: bool = False
    min_cluster: int = 1
    seed: int = 0

    def __post_init__(self) -> None:
        settle = vars(self).update
        settle(weights=tuple(self.weights), methods=tuple(dict.fromkeys(self.methods)))
        if self.weights:
            usable = all(weight > 0 for weight in self.weights) and sum(self.weights) < math.inf
            require(usable, "weights", "finite and above zero")
            fitting = len(self.weights) in self.languages or self.languages == Study.languages
            require(fitting, "weights", "one for each language")
            settle(languages=(len(self.weights),))
        for field in "languages", "pairs":
            numbers = tuple(sorted(set(getattr(self, field))))
            require(numbers and numbers[0] > 0, field, "a list of numbers from one up")
            settle({field: numbers})
        require(self.methods, "methods", "a list of at least one method")
        for method in self.methods:
            require_choice(method, Method, "methods")
        require_choice(self.speakers, Speakers, "speakers")
        require(self.trials > 0, "trials", "one or more")
        require(self.min_cluster > 0, "min_cluster", "one or more")
        require(abs(self.seed) < 1 << 63, "seed", "a number of at most 63 bits")
        require(0 <= self.noise < 1, "noise", "a rate from 0 up to, but not, 1")

    @property
    def conditions(self) -> tuple[bool, ...]:
        """Whether there are speakers, for each half of the study."""
        return {"both": (False, True), "without": (False,), "with": (True,)}[self.speakers]

    @property
    def size(self) -> int:
        """The number of trials in all."""
        factors = self.languages, self.pairs, self.conditions, self.methods
        return self.trials * math.prod(map(len, factors))


@dataclass(frozen=True)
class Trial:
    """One method on one sample.

    Attributes:
        number: Which trial of its cell this is, from 0.
        distinct: How many of the target languages differ in some output.
        grammars: The paper's (16), the number of hypotheses.
        error: Its (17), the share of inputs with over- or under-generation.
        displacement: Its (18), the expected agreement displacement.
    """

    method: Method
    speakers: bool
    languages: int
    pairs: int
    number: int
    distinct: int
    grammars: int
    error: float
    displacement: float


@dataclass(frozen=True)
class Mean:
    """A mean, and its 95% confidence interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class Cell:
    """The means of ``trials`` trials under the same conditions."""

    method: Method
    speakers: bool
    languages: int
    pairs: int
    trials: int
    distinct: float
    grammars: Mean
    error: Mean
    displacement: Mean


@dataclass(frozen=True)
class Simulation(Result):
    """The cells of a study, and whether they have all its trials."""

    study: Study
    cells: tuple[Cell, ...]
    complete: bool

    @property
    def outcome(self) -> Outcome:
        """Stopped, if trials are missing."""
        return Outcome.ANSWERED if self.complete else Outcome.STOPPED
