"""What a grammar predicts, and data drawn from it."""

from dataclasses import replace

import numpy as np

from otsolve.model.observation import Observation
from otsolve.model.results.columns import Columns
from otsolve.model.results.variation.selection import PredictedForms, SimulatedData
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require
from otsolve.selection.frequencies import MOST_TOKENS, AnySample, are_counts, totals
from otsolve.selection.protocol import ProbabilisticGrammar

_TOKENS_AN_INPUT = 100


def predict_forms(sample: AnySample, grammar: ProbabilisticGrammar) -> PredictedForms:
    """The probability of each overt form, and the log likelihood of any frequencies."""
    distribution, frequencies = grammar.probabilities(sample), sample.forms.frequencies
    return PredictedForms(
        weights=dict(grammar.weights),
        log_likelihood=distribution.log_likelihood(frequencies) if frequencies.any() else None,
        predictions=distribution.predictions(),
        parses=distribution.parses(),
    )


def simulate_data(
    sample: AnySample, grammar: ProbabilisticGrammar, n: int | None, seed: int
) -> SimulatedData:
    """Draw ``n`` overt forms for each input: if None, as many as it has counts, or else 100."""
    require(seed >= 0, "seed", "zero or more")
    frequencies = sample.forms.frequencies
    if n is None and frequencies.any() and are_counts(frequencies):
        sizes = totals(sample)
    else:
        require(n is None or 0 < n < MOST_TOKENS, "n", f"between 1 and {MOST_TOKENS:.0e}")
        sizes = np.full(len(sample.inputs), n or _TOKENS_AN_INPUT, np.float64)
    drawn = grammar.probabilities(sample).draw(sizes, np.random.default_rng(seed))
    if not isinstance(drawn, Tableaux):
        return SimulatedData(tuple(replace(heard, row=0) for heard in drawn.observations()))
    forms, heard = drawn.forms, np.flatnonzero(drawn.forms.frequencies)
    labels = (drawn.inputs, forms.tableau[heard]), (drawn.outputs, forms.first[heard])
    return SimulatedData(Columns(Observation, *labels, forms.frequencies[heard]))
