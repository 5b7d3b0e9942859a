"""The probabilities that weights give to overt forms and to their parses.

At temperature T a candidate has probability ∝ exp(−w·v / T), so a higher T flattens the grammar.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from otsolve.maxent.penalty import by_column, by_name
from otsolve.maxent.softmax import Groups
from otsolve.model.arrays import Floats, Ints
from otsolve.model.results.deferred import later
from otsolve.model.results.selection import Posterior, PredictedForms, Prediction
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require


def predict_maxent(
    tableaux: Tableaux, weights: Mapping[str, float], *, temperature: float = 1.0
) -> PredictedForms:
    """The probability of each overt form under a weight for every constraint.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> prediction = predict_maxent(tableaux, {"NoCoda": 3, "Max": 1}, temperature=2)
    >>> [(form.output, round(form.predicted, 3)) for form in prediction.predictions]
    [('at', 0.269), ('a', 0.731)]
    """
    columns = weights_of(tableaux, weights)
    distribution = Distribution(tableaux, columns, temperature)
    frequencies = tableaux.forms.frequencies
    return PredictedForms(
        weights=by_name(tableaux.constraints, columns),
        temperature=float(temperature),
        log_likelihood=distribution.log_likelihood(frequencies) if frequencies.any() else None,
        predictions=later(distribution.predictions),
        parses=later(distribution.parses),
    )


def weights_of(tableaux: Tableaux, weights: Mapping[str, float]) -> Floats:
    """Weights by column. Every constraint needs one."""
    for name, weight in weights.items():
        require(np.isfinite(weight), "weights", f'finite, but that of "{name}" is {weight}')
    columns = by_column(tableaux.constraints, weights, np.nan, "weights")
    for column in np.flatnonzero(np.isnan(columns)):
        name = tableaux.constraints.names[column]
        raise InputError(
            f'the grammar has no weight for "{name}" (give it one, such as --weight "{name}=0")',
            "weights",
        )
    return columns


class Distribution:
    """A grammar's probabilities over some tableaux."""

    def __init__(self, tableaux: Tableaux, weights: Floats, temperature: float = 1.0) -> None:
        require(0 < temperature < np.inf, "temperature", "a positive number")
        self._tableaux, self._weights, self._temperature = tableaux, weights, temperature

    @cached_property
    def of_candidates(self) -> Floats:
        """The log probability of each candidate."""
        groups = Groups(np.diff(self._tableaux.starts))
        # Weights are scaled down first, so that harmonies are finite until they are differences.
        scale = max(1.0, float(np.abs(self._weights).max()))
        scores = np.asarray(self._tableaux.violations @ (self._weights / -scale))
        scores -= groups.spread(np.maximum.reduceat(scores, groups.starts))
        with np.errstate(over="ignore"):
            return groups.log_softmax(np.maximum(scores * scale / self._temperature, -1e200))

    @cached_property
    def of_forms(self) -> Floats:
        """The log probability of each overt form."""
        forms = Groups(np.bincount(self._tableaux.forms.of))
        return np.minimum(forms.softmax(self.of_candidates[self._by_form])[1], 0)

    def log_likelihood(self, frequencies: Floats) -> float:
        """The log likelihood of a frequency for each form."""
        return float(frequencies @ self.of_forms)

    def predictions(self) -> tuple[Prediction, ...]:
        """Each overt form's observed and predicted share of its input."""
        tableaux, forms = self._tableaux, self._tableaux.forms
        return tuple(
            map(
                Prediction,
                map(tableaux.inputs.__getitem__, forms.tableau.tolist()),
                map(tableaux.outputs.__getitem__, forms.first.tolist()),
                shares(tableaux).tolist(),
                np.exp(self.of_forms).tolist(),
                forms.frequencies.tolist(),
            )
        )

    def parses(self, observed_only: bool = False) -> tuple[Posterior, ...]:
        """The probability of each parse given its form, for the forms that have several."""
        tableaux, forms = self._tableaux, self._tableaux.forms
        sizes = np.bincount(forms.of)
        wanted = (sizes > 1) & (forms.frequencies > 0) if observed_only else sizes > 1
        candidates = self._by_form[wanted.repeat(sizes)]
        posteriors = np.exp(Groups(sizes[wanted]).log_softmax(self.of_candidates[candidates]))
        return tuple(
            Posterior(
                tableaux.inputs[tableaux.tableau_of[c]],
                tableaux.outputs[c],
                tableaux.hidden[c] if tableaux.hidden else "",
                c,
                tableaux.row(c),
                posterior,
            )
            for c, posterior in zip(candidates.tolist(), posteriors.tolist(), strict=True)
        )

    @cached_property
    def _by_form(self) -> Ints:
        return self._tableaux.forms.of.argsort(kind="stable")


def shares(tableaux: Tableaux) -> Floats:
    """Each form's share of the observations of its input, or 0 if there are none."""
    of_input = totals(tableaux)[tableaux.forms.tableau]
    return tableaux.forms.frequencies / np.where(of_input > 0, of_input, 1)


def totals(tableaux: Tableaux) -> Floats:
    """The total frequency of each tableau."""
    return np.add.reduceat(tableaux.forms.frequencies, tableaux.forms.starts[:-1])
