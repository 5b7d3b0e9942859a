"""The bootstrap (Efron 1979): how much the weights vary when the data are drawn again."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from otsolve.model.results.variation.selection import Bootstrap, Confound, Resampling, Spread
from otsolve.runtime.errors import InputError, require, require_choice
from otsolve.runtime.limits import enforce
from otsolve.runtime.parallel import run_all
from otsolve.selection.frequencies import multinomial, totals, unit_of
from otsolve.selection.protocol import Learner, ProbabilisticGrammar, Probabilities


def bootstrap(
    learner: Learner, replicates: int, resample: Resampling | None, level: float, seed: int
) -> Bootstrap:
    """Percentile intervals for a learner's weights, from refits to data like its own."""
    sample, names = learner.sample, list(learner.ranges)
    require(replicates > 1, "replicates", "two or more")
    require(0 < level < 1, "level", "between 0 and 1, such as 0.95")
    enforce("results", replicates * len(names), "the table of refitted weights")
    if resample is not None:
        require_choice(resample, Resampling, "resample")
    resample = unit_of(sample, resample, "resample")
    if resample == "inputs" and np.count_nonzero(totals(sample)) < 2:
        raise InputError("a single input cannot be resampled (give counts of tokens)", "resample")

    fitted = learner.fit()
    grammar = fitted.grammar
    refit = partial(_replicate, learner, grammar, grammar.probabilities(sample), resample, seed)
    refits, held, converged = zip(*run_all(refit, range(replicates), "refits"), strict=True)
    table, weights = np.array(refits), list(grammar.weights.values())
    low, high = np.quantile(table, [(1 - level) / 2, (1 + level) / 2], axis=0)
    summary = np.array([weights, table.mean(0), table.std(0, ddof=1), low, high, np.mean(held, 0)])
    failures = unconverged([fitted.converged, *converged])
    return Bootstrap(
        converged=not failures,
        notes=(*failures, *map(_confounded, fitted.confounds), *learner.notes),
        resample=resample,
        level=float(level),
        spreads=tuple(map(Spread, names, *summary.tolist())),
        replicates=refits,
    )


def unconverged(converged: Sequence[object]) -> tuple[str, ...]:
    """A note, if any of some fits did not converge."""
    failed = sum(not each for each in converged)
    return (f"{failed:,} of {len(converged):,} fits did not converge.",) if failed else ()


def _confounded(confound: Confound) -> str:
    names = ", ".join(confound.constraints)
    return f"The data leave the weights of {names} open, so their intervals rest on the prior."


def _replicate(
    learner: Learner,
    grammar: ProbabilisticGrammar,
    probabilities: Probabilities,
    resample: Resampling,
    seed: int,
    number: int,
) -> tuple[tuple[float, ...], list[bool], bool]:
    """The weights of one refit, whether each is on a bound, and whether the refit converged."""
    random, sample = np.random.default_rng([seed, number]), learner.sample
    forms = sample.forms
    if resample == "model":
        refit = learner.refit_drawn(probabilities.draw(totals(sample), random), grammar)
    elif resample == "tokens":
        drawn = multinomial(forms.frequencies.sum(), forms.frequencies, random)
        refit = learner.refit(drawn, grammar)
    else:
        heard = np.sign(totals(sample))
        times = multinomial(heard.sum(), heard, random)
        refit = learner.refit(forms.frequencies * times[forms.tableau], grammar)
    weights = refit.grammar.weights
    return tuple(weights.values()), [name in refit.at_bound for name in weights], refit.converged
