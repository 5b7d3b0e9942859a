"""The probabilities that MaxEnt weights give to overt forms and to their parses."""

from collections.abc import Mapping
from dataclasses import replace

from otsolve.maxent.grammar import MaxentGrammar, weights_of
from otsolve.maxent.optimize.penalty import by_name
from otsolve.model.results.selection import PredictedForms
from otsolve.model.tableaux import Tableaux
from otsolve.selection.prediction import predict_forms


def predict_maxent(
    tableaux: Tableaux, weights: Mapping[str, float], *, temperature: float = 1.0
) -> PredictedForms:
    """The probability of each overt form under a weight for every constraint.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> prediction = predict_maxent(tableaux, {"NoCoda": 3, "Max": 1}, temperature=2)
    >>> [(form.output, round(form.predicted, 3)) for form in prediction.predictions]
    [('at', 0.269), ('a', 0.731)]
    """
    in_order = by_name(tableaux.constraints, weights_of(tableaux, weights))
    predicted = predict_forms(tableaux, MaxentGrammar(in_order, temperature))
    return replace(predicted, temperature=float(temperature))
