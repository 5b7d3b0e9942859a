"""Data drawn from a grammar, and the bootstrap (Efron 1979), which refits to drawn data."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Literal, TypeVar

import numpy as np

from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.likelihood import require_observations
from otsolve.maxent.penalty import Penalty
from otsolve.maxent.prediction import Distribution, totals, weights_of
from otsolve.maxent.search import RESTARTS, Search
from otsolve.maxent.uncertainty import are_counts
from otsolve.model.arrays import Floats
from otsolve.model.prior import DEFAULT_PRIOR, Prior
from otsolve.model.results.selection import Bootstrap, Confound, Resampling, SimulatedData, Spread
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require, require_choice
from otsolve.runtime.limits import enforce
from otsolve.runtime.parallel import run_all

Unit = TypeVar("Unit", bound=str)

_TOKENS_AN_INPUT = 100
_MOST_TOKENS = 2**53


def simulate_maxent(
    tableaux: Tableaux,
    weights: Mapping[str, float],
    *,
    n: int | None = None,
    temperature: float = 1.0,
    seed: int = 0,
) -> SimulatedData:
    """Draw ``n`` overt forms for each input.

    By default an input gets as many as it has observations, or 100 if the tableaux have no counts.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> simulate_maxent(tableaux, {"NoCoda": 50}, n=20).observations
    (Observation(input='at', output='a', count=20.0, features={}),)
    """
    require(seed >= 0, "seed", "zero or more")
    frequencies = tableaux.forms.frequencies
    if n is None and frequencies.any() and are_counts(frequencies):
        sizes = totals(tableaux)
    else:
        require(n is None or 0 < n < _MOST_TOKENS, "n", f"between 1 and {_MOST_TOKENS:.0e}")
        sizes = np.full(len(tableaux), n or _TOKENS_AN_INPUT, np.float64)
    distribution = Distribution(tableaux, weights_of(tableaux, weights), temperature)
    drawn = _draw(tableaux, distribution, sizes, np.random.default_rng(seed))
    heard = tableaux.with_frequencies(drawn).observations()
    return SimulatedData(tuple(replace(observation, row=0) for observation in heard))


def bootstrap_maxent(
    tableaux: Tableaux,
    prior: Prior = DEFAULT_PRIOR,
    *,
    replicates: int = 200,
    resample: Resampling | None = None,
    level: float = 0.95,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> Bootstrap:
    """How much the weights vary between samples like this one.

    ``resample`` draws single observations or whole inputs with replacement, or draws new outputs
    from the fitted ``model``. By default that is ``tokens`` for counts and ``inputs`` for
    proportions.

    >>> tableaux = Tableaux.from_dict(["NoCoda"], {"at": {"at": [1], "a": [0]}})
    >>> [spread] = bootstrap_maxent(tableaux.with_frequencies(np.array([100, 300]))).spreads
    >>> round(spread.low, 1), round(spread.weight, 1), round(spread.high, 1)
    (0.9, 1.1, 1.3)
    """
    search = Search(restarts, seed)
    require(replicates > 1, "replicates", "two or more")
    require(0 < level < 1, "level", "between 0 and 1, such as 0.95")
    enforce("results", replicates * len(tableaux.constraints), "the table of refitted weights")
    if resample is not None:
        require_choice(resample, Resampling, "resample")
    resample = unit_of(tableaux, resample, "resample")
    if resample == "inputs" and np.count_nonzero(totals(tableaux)) < 2:
        raise InputError("a single input cannot be resampled (give counts of tokens)", "resample")
    penalty = Penalty.of(prior, tableaux.constraints)
    fitted = fit_maxent(tableaux, prior, restarts=restarts, seed=seed)
    weights = weights_of(tableaux, fitted.weights)
    refit = partial(_replicate, tableaux, penalty, search, weights, resample)
    refits, converged = zip(*run_all(refit, range(replicates), "refits"), strict=True)
    table = np.array(refits) + 0.0
    low, high = np.quantile(table, [(1 - level) / 2, (1 + level) / 2], axis=0)
    held = penalty.on_bound(table).mean(axis=0)
    summary = np.column_stack([weights, table.mean(0), table.std(0, ddof=1), low, high, held])
    failures = unconverged(np.array([fitted.converged, *converged]))
    return Bootstrap(
        converged=not failures,
        notes=(*failures, *map(_confounded, fitted.confounds)),
        resample=resample,
        level=float(level),
        spreads=tuple(map(Spread, tableaux.constraints, *summary.T.tolist())),
        replicates=tuple(map(tuple, table.tolist())),
    )


def unit_of(
    tableaux: Tableaux, asked: Unit | None, field: str
) -> Unit | Literal["tokens", "inputs"]:
    """What to treat as one independent observation. Proportions have no tokens."""
    require_observations(tableaux.forms.frequencies)
    if are_counts(tableaux.forms.frequencies):
        return asked or "tokens"
    require(asked in (None, "inputs"), field, '"inputs" when the frequencies are not whole counts')
    return "inputs"


def unconverged(converged: Floats) -> tuple[str, ...]:
    """A note, if any of some fits did not converge."""
    failed = np.count_nonzero(converged == 0)
    return (f"{failed:,} of {converged.size:,} fits did not converge.",) if failed else ()


def _confounded(confound: Confound) -> str:
    names = ", ".join(confound.constraints)
    return f"The data leave the weights of {names} open, so their intervals rest on the prior."


def _replicate(
    tableaux: Tableaux,
    penalty: Penalty,
    search: Search,
    weights: Floats,
    resample: Resampling,
    number: int,
) -> tuple[Floats, bool]:
    random, forms = np.random.default_rng([search.seed, number]), tableaux.forms
    if resample == "model":
        drawn = _draw(tableaux, Distribution(tableaux, weights), totals(tableaux), random)
    elif resample == "tokens":
        drawn = _multinomial(forms.frequencies.sum(), forms.frequencies, random)
    else:
        heard = np.sign(totals(tableaux))
        drawn = forms.frequencies * _multinomial(heard.sum(), heard, random)[forms.tableau]
    descent = search.refit(tableaux, drawn, penalty, near=weights)
    return descent.point.weights, descent.converged


def _draw(
    tableaux: Tableaux, distribution: Distribution, sizes: Floats, random: np.random.Generator
) -> Floats:
    """A count for each form, adding up to ``sizes`` within each tableau."""
    # Rounded, so that the last bits, which vary with the BLAS, cannot change a draw.
    odds = np.exp(distribution.of_forms).round(12)
    forms, drawn = tableaux.forms, np.zeros(len(odds))
    widths = np.diff(forms.starts)
    for width in np.unique(widths):
        alike = widths == width
        rows = forms.starts[:-1][alike, None] + np.arange(width)
        drawn[rows] = _multinomial(sizes[alike], odds[rows], random)
    return drawn


def _multinomial(sizes: Floats, odds: Floats, random: np.random.Generator) -> Floats:
    """Counts in proportion to each row of ``odds``, adding up to its size."""
    require(sizes.max() < _MOST_TOKENS, "frequencies", f"under {_MOST_TOKENS:.0e} to be redrawn")
    shares = odds / odds.sum(axis=-1, keepdims=True)
    return random.multinomial(sizes.astype(np.int64), shares).astype(np.float64)
