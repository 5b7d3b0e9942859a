"""Cross-validation and bootstrap of ``fit_partial_order``, whose options they take."""

from dataclasses import replace

from otsolve.model.project import Project
from otsolve.model.results.variation.partial_orders import OrderShape
from otsolve.model.results.variation.selection import Bootstrap, CrossValidation, Resampling, Split
from otsolve.model.tableaux import Tableaux
from otsolve.selection.bootstrap import bootstrap
from otsolve.selection.validation import cross_validate
from otsolve.stochastic.partial_orders.learner import PartialOrderLearner

_HEIGHT = (
    "A constraint's weight is here its height: the number that it dominates, and half of those "
    "that it is not ranked with."
)


def cross_validate_partial_order(
    tableaux: Tableaux | Project,
    *,
    shape: OrderShape = "strata",
    slip: float | None = None,
    folds: int = 5,
    split: Split | None = None,
    seed: int = 0,
) -> CrossValidation:
    """Score the best order by held-out data. A seed deals the same folds as for other models.

    >>> from otsolve import read
    >>> cross_validate_partial_order(read("examples/deletion.txt"), folds=2).scores[0].model
    'Strata'
    """
    return cross_validate([PartialOrderLearner(tableaux, shape, slip, seed)], folds, split, seed)


def bootstrap_partial_order(
    tableaux: Tableaux | Project,
    *,
    shape: OrderShape = "strata",
    slip: float | None = None,
    replicates: int = 200,
    resample: Resampling | None = None,
    level: float = 0.95,
    seed: int = 0,
) -> Bootstrap:
    """How much each constraint's height in the best order varies between samples like this one.

    >>> tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 1], "b": [1, 0]}}, winners={"x": "a"})
    >>> bootstrap_partial_order(tableaux, replicates=2).replicates
    ((1.0, 0.0), (1.0, 0.0))
    """
    learner = PartialOrderLearner(tableaux, shape, slip, seed)
    found = bootstrap(learner, replicates, resample, level, seed)
    return replace(found, notes=(*found.notes, _HEIGHT))
