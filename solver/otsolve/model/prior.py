"""What is assumed about MaxEnt weights before any data is seen."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from otsolve.runtime.errors import require

_LARGEST = 1e12
_VARIANCE = f"{1 / _LARGEST:g} or more (inf for no prior)"
_NUMBER = f"a number between {-_LARGEST:g} and {_LARGEST:g}"


@dataclass(frozen=True)
class Prior:
    """The terms that a fit adds to −log likelihood, and the range of each weight.

        Σ (w − μ)² / 2σ²  +  l1 Σ |w − μ|  +  bias (Σ faithfulness − Σ other weights)

    The mappings override the general value for some constraints, by full name or abbreviation.

    Attributes:
        sigma2: The variance σ² of the Gaussian prior. Infinity is no prior.
        mu: The mean μ.
        bias: The strength λ of the bias for markedness over faithfulness.
        l1: The strength of the L1 penalty, which holds weak constraints at exactly μ.
        lower: The least weight. ``-math.inf`` allows negative weights.
        upper: The greatest weight.
        sigma2_of: σ² by constraint.
        mu_of: μ by constraint.
        lower_of: The least weight by constraint.
        upper_of: The greatest weight by constraint.
        fixed: Weights that are given, not fitted. They need not be within the bounds.

    >>> Prior(sigma2=46, bias=1, fixed={"Max": 0}).sigma2
    46.0
    """

    sigma2: float = 100_000.0
    mu: float = 0.0
    bias: float = 0.0
    l1: float = 0.0
    lower: float = 0.0
    upper: float = math.inf
    sigma2_of: Mapping[str, float] = field(default_factory=dict)
    mu_of: Mapping[str, float] = field(default_factory=dict)
    lower_of: Mapping[str, float] = field(default_factory=dict)
    upper_of: Mapping[str, float] = field(default_factory=dict)
    fixed: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        settled = vars(self)
        for name, given in settled.items():
            if isinstance(given, Mapping):
                settled[name] = {
                    key: _checked(name, given[key], f' for "{key}"') for key in sorted(given)
                }
            else:
                settled[name] = _checked(name, given)
        require(self.lower <= self.upper, "upper", f"at least the lower bound, {self.lower:g}")


def _checked(name: str, number: float, whose: str = "") -> float:
    """A setting as a float. Every test is written so that NaN fails it."""
    setting = name.removesuffix("_of")
    if setting == "sigma2":
        valid, expectation = number >= 1 / _LARGEST, _VARIANCE
    elif setting in ("bias", "l1"):
        valid, expectation = 0 <= number <= _LARGEST, f"between 0 and {_LARGEST:g}"
    else:
        no_bound = (setting, number) in (("lower", -math.inf), ("upper", math.inf))
        valid, expectation = no_bound or abs(number) <= _LARGEST, _NUMBER
    require(valid, name, f"{expectation}{whose}, not {number:g}")
    return float(number)


DEFAULT_PRIOR = Prior()
"""Weak enough to leave most fits alone, yet it gives categorical data a finite optimum."""
