"""Choosing among the sets of grammars that a small sample cannot tell apart.

The most probable set need not have the least expected error. Gibbs chains start from it and redraw
one grammar at a time from a shortlist, with the proportions held fixed. Of the sets that they
visit, the one that disagrees least with the rest has the least expected over- and under-generation.
"""

import numpy as np

from otsolve.mixture.fitting import constants
from otsolve.mixture.fitting.proportions import Proportions
from otsolve.model.arrays import Bools, Floats, Ints, distinct_rows

_EMPTY = -1
_TINY = 1e-200


def gibbs_draws(
    fit: Proportions, chances: Floats, log_priors: Floats, random: np.random.Generator
) -> Ints:
    """Draws by slots: the position in the shortlist of the slot's grammar, or -1 if it is empty.

    Args:
        fit: Of the shortlist's first grammars, where the chains start, to a sample of one group.
        chances: Shortlist by cells: the probability of the cell's form.
        log_priors: One for each of the shortlist.
        random: The source of the draws.
    """
    counts, [usage], total = fit.sample.counts, fit.usage, fit.sample.totals.sum()
    size, spare, peak = len(usage), constants.SPARE_SLOTS, (1 - fit.noise) * chances.max(axis=0)
    weights = np.append(usage * total, [total / size] * spare) + constants.SMOOTHING
    produces = (chances > 0).T.astype(np.float64)
    # What a slot adds to each cell, when filled by each of the shortlist or, last, left empty.
    adds = np.vstack([(1 - fit.noise) * chances + fit.slips, np.zeros_like(peak)])
    options = np.append(np.arange(len(chances)), _EMPTY)
    state = np.tile([*range(size), *[_EMPTY] * spare], (constants.CHAINS, 1))
    parts = adds[state.T] * weights[:, None, None]
    log_odds, draws = np.empty((len(state), len(options))), []
    for _ in range(constants.SWEEPS):
        for slot, weight in enumerate(weights):
            parts[slot], state[:, slot] = 0, _EMPTY
            rest, filled = parts.sum(axis=0), state != _EMPTY
            # The odds are against a grammar that fills the slot and produces nothing.
            base = rest + weight * fit.slips
            log_odds[:, :-1] = counts * np.log1p(weight * peak / base) @ produces + log_priors
            # An empty slot has no slips, leaves its weight to the others, and makes a smaller set.
            empty = np.log(rest / base + _TINY) @ counts
            empty += total * np.log1p(weight / (filled @ weights + _TINY))
            empty += np.log((len(weights) + 1) / (filled.sum(axis=1) + 1) - 1)
            log_odds[:, -1] = np.where(filled.any(axis=1), empty, -np.inf)
            cumulative = np.exp(log_odds - log_odds.max(axis=1, keepdims=True)).cumsum(axis=1)
            drawn = (cumulative < random.random((len(state), 1)) * cumulative[:, -1:]).sum(axis=1)
            parts[slot], state[:, slot] = adds[drawn] * weight, options[drawn]
        draws.append(np.sort(state))
    return np.vstack(draws[constants.BURN_IN :])


def by_expected_error(draws: Ints, forms: Bools, starts: Ints) -> list[list[int]]:
    """The sets that were drawn most often, from least to most expected error.

    ``forms`` says which forms each of the shortlist has, and ``starts`` where each input's begin.
    """
    first, same = distinct_rows(draws)
    sets, times = draws[first], np.bincount(same)
    finalists = np.argsort(-times, kind="stable")[: constants.FINALISTS]
    generated = np.pad(forms, ((0, 1), (0, 0)))[sets].any(axis=1).T.copy()
    inputs_wrong = np.zeros((len(finalists), len(sets)), np.int32)
    for of_input in np.split(generated, starts[1:-1]):
        inputs_wrong += (of_input[:, finalists, None] != of_input[:, None]).any(axis=0)
    best_first = finalists[np.argsort(inputs_wrong @ times, kind="stable")]
    return [row[row != _EMPTY].tolist() for row in sets[best_first]]
