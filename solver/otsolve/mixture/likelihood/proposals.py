"""Proposing a grammar to add to a mixture, or to replace one of its grammars.

With the other grammars held fixed, the log likelihood is a sum of *gains*, one for each cell that
the grammar produces. The best language of the pool is proposed first. Where the pool may lack the
best of all, so are the ends of hill climbs from there and from elsewhere.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from otsolve.mixture.fitting.constants import PROPOSAL_NOISE_CAP, RESTARTS
from otsolve.mixture.fitting.counts import SampleCounts
from otsolve.mixture.fitting.parse_table import OtGrammar
from otsolve.mixture.fitting.proportions import Proportions
from otsolve.mixture.likelihood.hill_climbing import HillClimber
from otsolve.model.arrays import Floats
from otsolve.ranking.engines.selection import solve
from otsolve.ranking.ercs.evidence import Evidence


class Proposer:
    """Computes gains, and proposes grammars for them. If ``climbing``, it looks beyond the pool."""

    def __init__(self, sample: SampleCounts, random: np.random.Generator) -> None:
        self._sample, self._table, self._random = sample, sample.table, random
        table, peak = sample.table, np.full(len(sample.table.forms), 1e-300)
        np.maximum.at(peak, table.parse_form, table.parse_chance)
        self._peak = peak[sample.forms]  # the most that a grammar can give each cell's form
        self._observed = np.flatnonzero(self._by_profile(sample.counts))
        self._pool_winners = table.pool.winners[np.unique(table.tableau_of[self._observed])]
        self.climbing = not table.pool.complete

    def replacement_gains(self, fit: Proportions) -> Floats:
        """Grammars by cells: the gains of whatever takes the place of each of a fit's grammars."""
        sample, parts = self._sample, fit.parts
        rest = (parts.sum(axis=1)[:, None] - parts).clip(0) + fit.slips[:, None]
        offered = (1 - fit.noise) * fit.usage[sample.groups] * self._peak[:, None]
        gains: Floats = sample.counts * np.log1p(offered / rest).T
        return gains

    def addition_gains(self, fit: Proportions, share: float) -> Floats:
        """The gains of a further grammar that takes this share of the speech."""
        slips = min(fit.noise, PROPOSAL_NOISE_CAP) * self._sample.slip_chances
        rest = (1 - share) * fit.parts.sum(axis=1) + slips
        gains: Floats = self._sample.counts * np.log1p(share * self._peak / rest)
        return gains

    def worst_fitted_group(self, fit: Proportions) -> int:
        """The group whose likelihood falls furthest short of what one grammar could give it."""
        shortfall = np.log(self._peak / fit.probabilities).clip(0)
        return int(self._sample.by_group(self._sample.counts * shortfall).argmax())

    def pool_scores(self, gains: Floats) -> Floats:
        """The total gain of each language of the pool, plus its log prior."""
        totals: Floats = self._by_profile(gains)[self._pool_winners].sum(axis=0)
        return totals + np.log(self._table.pool.shares)

    def propose(self, gains: Floats, replaced: OtGrammar | None = None) -> Iterator[OtGrammar]:
        """The pool's best grammar, and then where some climbs end."""
        table, pool = self._table, self._table.pool
        yield (best := pool.grammar(int(self.pool_scores(gains).argmax())))
        if not self.climbing:
            return
        gains = self._by_profile(gains)
        if replaced:
            yield table.grammar(self._climber.climb(replaced.order, gains))
        restarts = self._random.integers(len(pool.orders), size=0 if replaced else RESTARTS)
        for start in best.order, *pool.orders[restarts].tolist():
            yield table.grammar(self._climber.climb_in_stages(start, gains))

    def sole_grammar(self) -> OtGrammar | None:
        """A grammar that produces every possible form of the sample. A climb may miss it."""
        table, forms = self._table, np.unique(self._sample.forms)
        forms = forms[table.possible[forms]]
        offered = np.bincount(table.parse_profile, np.isin(table.parse_form, forms))
        wanted = np.bincount(table.forms.tableau[forms], minlength=len(table.tableaux))
        if (np.maximum.reduceat(offered, table.starts[:-1]) < wanted).any():
            return None  # an input varies beyond its ties, so the solver need not be asked
        order = solve(Evidence.of(table.tableaux, forms.tolist()).conditions)
        return None if order is None else table.grammar(order)

    def _by_profile(self, gains: Floats) -> Floats:
        """What each profile gains by winning."""
        of_parses = self._table.by_form(self._sample.forms, gains)[self._table.parse_form]
        return np.bincount(self._table.parse_profile, of_parses).astype(np.float64, copy=False)

    @cached_property
    def _climber(self) -> HillClimber:
        return HillClimber(self._table, self._observed)
