"""Grammars that vary because noise is added to them at each evaluation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from otsolve.runtime.errors import require, require_choice

Framework = Literal["ot", "hg"]
NoiseSite = Literal["constraints", "cells", "candidates"]

MODEL_NAMES = {"ot": "Stochastic OT", "hg": "Noisy HG"}
_LARGEST = 1e6
_FARTHEST = 1e10


@dataclass(frozen=True, kw_only=True)
class NoiseVariant:
    """A variety of Noisy HG (Hayes 2017). By default noise is added to each weight, and no more.

    Attributes:
        site: What gets a draw of its own: each constraint, each cell, or each candidate's harmony.
        after_multiplying: Add the noise to weight × violations, and not to the weight.
        zero_cells: Add it, after multiplying, even where there is no violation.
        clip: Count a penalty as zero if the noise makes it negative.
        exponential: Take the exponential of each noisy value as the weight.
    """

    site: NoiseSite = "constraints"
    after_multiplying: bool = False
    zero_cells: bool = False
    clip: bool = False
    exponential: bool = False

    def __post_init__(self) -> None:
        require_choice(self.site, NoiseSite, "site")
        late = self.site == "candidates"
        for name, allowed, condition in (
            ("after_multiplying", not late, "noise on constraints or cells"),
            ("zero_cells", self.after_multiplying, "after_multiplying"),
            ("clip", not late, "noise on constraints or cells"),
            ("clip", not self.exponential, "weights that can be negative, unlike exponential ones"),
            ("exponential", not late and not self.after_multiplying, "noise before multiplying"),
        ):
            require(allowed or not getattr(self, name), name, f"used only with {condition}")
        if self.zero_cells and self.site == "constraints" and not self.clip:
            require(
                False, "zero_cells", "used with clip or on cells, or else the noise cancels out"
            )

    @property
    def shares_weights(self) -> bool:
        """Whether one noisy weight for each constraint judges all the candidates."""
        return self.site == "constraints" and not self.after_multiplying


CLASSICAL = NoiseVariant()


def usual_noise(model: Framework, variant: NoiseVariant = CLASSICAL) -> float:
    """The standard deviation that OTSoft uses, and that Praat uses for Stochastic OT."""
    return 2.0 if model == "ot" else 0.1 if variant.exponential else 1.0


@dataclass(frozen=True)
class StochasticGrammar:
    """A grammar of Stochastic OT (Boersma 1998) or of Noisy HG (Boersma and Pater 2016).

    Attributes:
        values: The ranking value or the weight of each constraint.
        model: ``ot`` or ``hg``.
        noise: The standard deviation of the noise. None becomes the usual one: 2 in Stochastic OT,
            1 in Noisy HG, and 0.1 with exponential weights.
        variant: The variety of Noisy HG.
        slip: The probability that an output is picked at random, and not by the grammar.

    >>> StochasticGrammar({"Max": 102, "NoCoda": 100}).sigma
    2.0
    """

    values: Mapping[str, float]
    model: Framework = "ot"
    noise: float | None = None
    variant: NoiseVariant = CLASSICAL
    slip: float = 0.0

    def __post_init__(self) -> None:
        require_choice(self.model, Framework, "model")
        require(self.model == "hg" or self.variant == CLASSICAL, "variant", "left to Noisy HG")
        within = f"between {1 / _LARGEST:g} and {_LARGEST:g}"
        require(1 / _LARGEST <= self.sigma <= _LARGEST, "noise", within)
        for name, value in self.values.items():
            expectation = f'within {_FARTHEST:g} times the noise of 0, but "{name}" has {value:g}'
            require(abs(value) <= _FARTHEST * self.sigma, "values", expectation)
        require(0 <= self.slip <= 1, "slip", "a probability")
        values = {name: float(value) for name, value in self.values.items()}
        vars(self).update(values=values, noise=self.sigma)

    @property
    def sigma(self) -> float:
        """``noise``, as a number."""
        return usual_noise(self.model, self.variant) if self.noise is None else float(self.noise)
