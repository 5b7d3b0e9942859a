"""Choosing among the sets of grammars that a small sample leaves in doubt.

The most probable set need not be the safest. Many Gibbs chains start from it and redraw one grammar
at a time from a shortlist, with its proportions held still. Of the sets that they visit, the one
that disagrees least with the rest has the least expected over- and under-generation.
"""

import numpy as np

from otsolve.mixture.proportions import Proportions
from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.typologies.contenders import distinct_rows

_CHAINS = 48
_BURN_IN, _SWEEPS = 3, 9
_SPARE = 2
"""Further places that a chain may fill or leave empty."""
_EVENING = 20.0
"""Proportions fitted to the start would favour it, so each grammar gets this many observations."""
_FINALISTS = 24
_TINY = 1e-200


def visit(
    fit: Proportions,
    chances: Floats,
    log_priors: Floats,
    random: np.random.Generator,
) -> Ints:
    """Draws from the posterior: rows of positions in the shortlist, with -1 for an empty place.

    Args:
        fit: Of the shortlist's first grammars, where the chains start, to a sample of one group.
        chances: Shortlist by cells: the probability of the cell's form.
        log_priors: One for each of the shortlist.
        random: The source of the draws.
    """
    sample, [usage], total = fit.sample, fit.usage, fit.sample.totals.sum()
    size, peak = len(usage), (1 - fit.noise) * chances.max(axis=0)
    weights = np.append(usage * total, [total / size] * _SPARE) + _EVENING
    produces = (chances > 0).T.astype(np.float64)
    # What a place adds to each cell, when filled by each of the shortlist or, last, left empty.
    adds = np.vstack([(1 - fit.noise) * chances + fit.slips, np.zeros_like(peak)])
    state = np.tile([*range(size), *[-1] * _SPARE], (_CHAINS, 1))
    parts = adds[state.T] * weights[:, None, None]
    odds, visited = np.empty((_CHAINS, len(adds))), []
    for _ in range(_SWEEPS):
        for place, weight in enumerate(weights):
            parts[place], state[:, place] = 0, -1
            rest, filled = parts.sum(axis=0), state >= 0
            # Log odds are against a grammar that fills the place and produces nothing.
            base = rest + weight * fit.slips
            odds[:, :-1] = sample.counts * np.log1p(weight * peak / base) @ produces + log_priors
            empty = np.log(rest / base + _TINY) @ sample.counts
            empty += total * np.log1p(weight / (filled @ weights + _TINY))
            empty += np.log((len(weights) + 1) / (filled.sum(axis=1) + 1) - 1)  # sizes are alike
            odds[:, -1] = np.where(filled.any(axis=1), empty, -np.inf)
            tickets = np.exp(odds - odds.max(axis=1, keepdims=True)).cumsum(axis=1)
            drawn = (tickets < random.random((_CHAINS, 1)) * tickets[:, -1:]).sum(axis=1)
            parts[place], state[:, place] = adds[drawn] * weight, (drawn + 1) % len(adds) - 1
        visited.append(np.sort(state))
    return np.vstack(visited[_BURN_IN:])


def by_risk(visited: Ints, forms: Bools, starts: Ints) -> list[list[int]]:
    """The sets most visited, from least to most expected error.

    ``forms`` says which forms each of the shortlist has, and ``starts`` where each input's begin.
    """
    first, same = distinct_rows(visited)
    times = np.bincount(same)
    sets = visited[first]
    generated = np.pad(forms, ((0, 1), (0, 0)))[sets].any(axis=1)
    # Number what the sets generate for each input, by a random signature of the forms.
    signature = np.random.default_rng(0).integers(1 << 40, size=forms.shape[1])
    outputs = np.add.reduceat(generated * signature, starts, axis=1)
    finalists = np.argsort(-times, kind="stable")[:_FINALISTS]
    risks = (outputs[finalists, None] != outputs).sum(axis=2) @ times
    return [row[row >= 0].tolist() for row in sets[finalists[np.argsort(risks, kind="stable")]]]
