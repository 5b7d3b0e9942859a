"""What a grammar predicts, and data drawn from it."""

from dataclasses import replace

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.results.selection import PredictedForms, SimulatedData
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.selection.distribution import Distribution
from otsolve.selection.frequencies import are_counts, totals
from otsolve.selection.protocol import ProbabilisticGrammar

_TOKENS_AN_INPUT = 100
_MOST_TOKENS = 2**53


def predict_forms(tableaux: Tableaux, grammar: ProbabilisticGrammar) -> PredictedForms:
    """The probability of each overt form, and the log likelihood of any frequencies."""
    distribution, frequencies = grammar.probabilities(tableaux), tableaux.forms.frequencies
    return PredictedForms(
        weights=dict(grammar.weights),
        log_likelihood=distribution.log_likelihood(frequencies) if frequencies.any() else None,
        predictions=distribution.predictions(),
        parses=distribution.parses(),
    )


def simulate_data(
    tableaux: Tableaux, grammar: ProbabilisticGrammar, n: int | None, seed: int
) -> SimulatedData:
    """Draw ``n`` overt forms for each input: if None, as many as it has counts, or else 100."""
    require(seed >= 0, "seed", "zero or more")
    frequencies = tableaux.forms.frequencies
    if n is None and frequencies.any() and are_counts(frequencies):
        sizes = totals(tableaux)
    else:
        require(n is None or 0 < n < _MOST_TOKENS, "n", f"between 1 and {_MOST_TOKENS:.0e}")
        sizes = np.full(len(tableaux), n or _TOKENS_AN_INPUT, np.float64)
    drawn = draw(grammar.probabilities(tableaux), sizes, np.random.default_rng(seed))
    heard = tableaux.with_frequencies(drawn).observations()
    return SimulatedData(tuple(replace(observation, row=0) for observation in heard))


def draw(distribution: Distribution, sizes: Floats, random: "np.random.Generator") -> Floats:
    """A count for each form, adding up to ``sizes`` within each tableau."""
    # Rounded, so that the last bits, which vary with the BLAS, cannot change a draw.
    odds = np.exp(distribution.of_forms).round(12)
    forms, drawn = distribution.tableaux.forms, np.zeros(len(odds))
    widths = np.diff(forms.starts)
    for width in np.unique(widths):
        alike = widths == width
        rows = forms.starts[:-1][alike, None] + np.arange(width)
        drawn[rows] = multinomial(sizes[alike], odds[rows], random)
    return drawn


def multinomial(sizes: Floats, odds: Floats, random: "np.random.Generator") -> Floats:
    """Counts in proportion to each row of ``odds``, adding up to its size."""
    require(sizes.max() < _MOST_TOKENS, "frequencies", f"under {_MOST_TOKENS:.0e} to be redrawn")
    shares = odds / odds.sum(axis=-1, keepdims=True)
    return random.multinomial(sizes.astype(np.int64), shares).astype(np.float64)
