"""Finding a grammar that gives a sample what it wishes for.

With the other grammars held still, the log likelihood is a sum over the cells that one grammar
produces. A *wish* has that gain for each cell. To grant it, take the best language of the pool
and, where the pool may lack the best of all, climb from there and from elsewhere.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from otsolve.mixture.likelihood.climbing import Climber
from otsolve.mixture.proportions import Proportions
from otsolve.mixture.sample import Sample
from otsolve.mixture.space import Language
from otsolve.model.arrays import Floats
from otsolve.ranking.engines.selection import solve
from otsolve.ranking.ercs.evidence import Evidence

_RESTARTS = 2
_SCEPTICISM = 0.01
"""A new grammar is sought as if there were no more noise than this."""


class Proposer:
    """Makes and grants wishes. ``climbing`` says whether it looks beyond the pool."""

    def __init__(self, sample: Sample, random: np.random.Generator) -> None:
        self._sample, self._space, self._random = sample, sample.space, random
        space, peak = sample.space, np.full(len(sample.space.possible), 1e-300)
        np.maximum.at(peak, space.parse_form, space.parse_chance)
        self._peak = peak[sample.forms]  # the most that a grammar can give each cell's form
        self._heard = np.flatnonzero(self._gains(sample.counts))
        self._pool_winners = space.pool.winners[np.unique(space.tableau[self._heard])]
        self.climbing = not space.pool.saturated

    def of_members(self, fit: Proportions) -> Floats:
        """A wish for each of a fit's grammars, for whatever might take its place."""
        sample, parts = self._sample, fit.parts
        rest = (parts.sum(axis=1)[:, None] - parts).clip(0) + fit.slips[:, None]
        offered = (1 - fit.noise) * fit.usage[sample.groups] * self._peak[:, None]
        wishes: Floats = sample.counts * np.log1p(offered / rest).T
        return wishes

    def of_newcomer(self, fit: Proportions, share: float) -> Floats:
        """The wish for a further grammar that takes this share of the speech."""
        slips = min(fit.noise, _SCEPTICISM) * self._sample.slip_chances
        rest = (1 - share) * fit.parts.sum(axis=1) + slips
        wish: Floats = self._sample.counts * np.log1p(share * self._peak / rest)
        return wish

    def worst_served(self, fit: Proportions) -> int:
        """The group whose likelihood falls furthest short of what one grammar could give it."""
        shortfall = np.log(self._peak / (fit.parts.sum(axis=1) + fit.slips)).clip(0)
        return int(self._sample.by_group(self._sample.counts * shortfall).argmax())

    def pool_totals(self, wish: Floats) -> Floats:
        """The gain of each language of the pool, plus its log prior."""
        gains: Floats = self._gains(wish)[self._pool_winners].sum(axis=0)
        return gains + np.log(self._space.pool.shares)

    def grant(self, wish: Floats, incumbent: Language | None = None) -> Iterator[Language]:
        """The pool's best language, and then where some climbs end."""
        space, pool = self._space, self._space.pool
        yield (favourite := pool.language(int(self.pool_totals(wish).argmax())))
        if not self.climbing:
            return
        gains = self._gains(wish)
        if incumbent:
            yield space.language(self._climber.climb(incumbent.order, gains))
        restarts = self._random.integers(len(pool.orders), size=0 if incumbent else _RESTARTS)
        for start in favourite.order, *pool.orders[restarts].tolist():
            yield space.language(self._climber.approach(start, gains))

    def sole_grammar(self) -> Language | None:
        """A grammar that produces all that any can, if there is one. A climb may miss it."""
        space, forms = self._space, np.unique(self._sample.forms)
        forms = forms[space.possible[forms]]
        offered = np.bincount(space.parse_profile, np.isin(space.parse_form, forms))
        wanted = np.bincount(space.tableaux.forms.tableau[forms], minlength=len(space.tableaux))
        if (np.maximum.reduceat(offered, space.starts[:-1]) < wanted).any():
            return None  # an input varies beyond its ties, so the solver need not be asked
        order = solve(Evidence.of(space.tableaux, forms.tolist()).conditions)
        return None if order is None else space.language(order)

    def _gains(self, wish: Floats) -> Floats:
        """What each profile gains by winning."""
        of_parses = self._space.by_form(self._sample.forms, wish)[self._space.parse_form]
        return np.bincount(self._space.parse_profile, of_parses).astype(np.float64, copy=False)

    @cached_property
    def _climber(self) -> Climber:
        return Climber(self._space, self._heard)
