"""Choosing a prior by k-fold cross-validation: fit all folds but one, and score the one left."""

from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from otsolve.maxent.penalty import Penalty
from otsolve.maxent.prediction import Distribution
from otsolve.maxent.search import RESTARTS, Search
from otsolve.model.arrays import Floats
from otsolve.model.prior import Prior
from otsolve.model.results.selection import CrossValidation, PriorScore, Split
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import require, require_choice
from otsolve.runtime.limits import enforce
from otsolve.runtime.parallel import run_all
from otsolve.selection.resampling import unconverged, unit_of

DEFAULT_GRID = tuple(Prior(sigma2=10.0**power) for power in range(-1, 6))
_MOST_TOKENS = 10**9
"""What NumPy can deal into folds."""


def cross_validate_maxent(
    tableaux: Tableaux,
    priors: Sequence[Prior] = DEFAULT_GRID,
    *,
    folds: int = 5,
    split: Split | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> CrossValidation:
    """Score each prior by the log likelihood of held-out data. All see the same folds.

    ``split`` deals either single observations or whole inputs into the folds. By default that is
    ``tokens`` for counts and ``inputs`` for proportions.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> heard = tableaux.with_frequencies(np.array([20, 80]))
    >>> cross_validate_maxent(heard, [Prior(sigma2=0.001), Prior(sigma2=10)]).best.sigma2
    10.0
    """
    search = Search(restarts, seed)
    require(priors, "priors", "a list of at least one prior")
    require(folds > 1, "folds", "two or more")
    penalties = [Penalty.of(prior, tableaux.constraints) for prior in priors]
    if split is not None:
        require_choice(split, Split, "split")
    split = unit_of(tableaux, split, "split")
    parts = _deal(tableaux, folds, split, np.random.default_rng(seed))
    enforce("results", len(priors) * folds, "the number of fits")
    jobs = list(product(penalties, parts))
    answers = np.array(list(run_all(partial(_score, tableaux, search), jobs, "fits")))
    held_out, training, converged = answers.T.reshape(3, len(priors), folds)
    scores = tuple(
        PriorScore(
            prior,
            float(tests.mean()),
            float(tests.std(ddof=1) / np.sqrt(folds)),
            float(fits.mean()),
            tuple(tests.tolist()),
        )
        for prior, tests, fits in zip(priors, held_out, training, strict=True)
    )
    best = max(scores, key=lambda score: round(score.held_out, 6)).prior
    notes = unconverged(converged)
    return CrossValidation(converged=not notes, notes=notes, split=split, scores=scores, best=best)


def _deal(
    tableaux: Tableaux, folds: int, split: Split, random: np.random.Generator
) -> list[Floats]:
    """The frequency of each form in each fold. Folds differ in size by at most one unit."""
    forms = tableaux.forms
    heard = np.unique(forms.tableau[forms.frequencies > 0])
    units = int(forms.frequencies.sum()) if split == "tokens" else len(heard)
    require(folds <= units, "folds", f"no more than the number of observed {split}, {units:,}")
    enforce("cells", folds * len(forms), "the table of folds", "use fewer")
    if split == "inputs":
        dealt = np.array_split(random.permutation(heard), folds)
        return [forms.frequencies * np.isin(forms.tableau, some) for some in dealt]
    require(units < _MOST_TOKENS, "split", f'"inputs" for {_MOST_TOKENS:,} tokens or more')
    left, parts = forms.frequencies.astype(np.int64), []
    for remaining in range(folds, 0, -1):
        part = random.multivariate_hypergeometric(left, left.sum() // remaining)
        left -= part
        parts.append(part.astype(np.float64))
    return parts


def _score(
    tableaux: Tableaux, search: Search, job: tuple[Penalty, Floats]
) -> tuple[float, float, bool]:
    penalty, held_out = job
    descent = search.refit(tableaux, tableaux.forms.frequencies - held_out, penalty)
    tested = Distribution(tableaux, descent.point.weights).log_likelihood(held_out)
    return tested, -descent.point.evaluation.loss, descent.converged
