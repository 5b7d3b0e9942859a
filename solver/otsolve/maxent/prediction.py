"""The probabilities that MaxEnt weights give to overt forms and to their parses."""

from collections.abc import Mapping
from dataclasses import replace

from otsolve.maxent.grammar import MaxentGrammar, weights_of
from otsolve.maxent.notes import unlisted, unused_ranking
from otsolve.maxent.optimize.penalty import by_name
from otsolve.model.project import Project
from otsolve.model.results.variation.selection import PredictedForms
from otsolve.model.tableaux import Tableaux
from otsolve.selection.declared import sample_of
from otsolve.selection.prediction import predict_forms


def predict_maxent(
    tableaux: Tableaux | Project, weights: Mapping[str, float], *, temperature: float = 1.0
) -> PredictedForms:
    """The probability of each overt form under a weight for every constraint.

    For a project, those are the observed forms and the likeliest others.

    >>> tableaux = Tableaux.from_dict(["NoCoda", "Max"], {"at": {"at": [1, 0], "a": [0, 1]}})
    >>> prediction = predict_maxent(tableaux, {"NoCoda": 3, "Max": 1}, temperature=2)
    >>> [(form.output, round(form.predicted, 3)) for form in prediction.predictions]
    [('at', 0.269), ('a', 0.731)]
    """
    sample = sample_of(tableaux)
    in_order = by_name(sample.constraints, weights_of(sample, weights))
    predicted = predict_forms(sample, MaxentGrammar(in_order, temperature))
    notes = *unused_ranking(sample.constraints), *unlisted(sample)
    return replace(predicted, temperature=float(temperature), notes=notes)
