"""What rankings produce, as a listener hears it: the contender table with its overt forms.

The table depends on the tableaux alone, so one serves any number of samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from otsolve.mixture.fitting.constants import POOL_CELLS, POOL_DRAWS, POOL_MISSING_MASS
from otsolve.model.arrays import Bools, Floats, Ints, distinct_rows
from otsolve.model.bits import pack
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.counts import sample
from otsolve.typologies.contender_table import ContenderTable


@dataclass(frozen=True, order=True)
class OtGrammar:
    """The columns of a ranking, highest first. Grammars with the same ``language`` are equal."""

    order: Sequence[int] = field(compare=False)
    language: bytes

    @property
    def winners(self) -> Ints:
        """The profile that wins each tableau."""
        return np.frombuffer(self.language, np.int64)


@dataclass(frozen=True)
class RankingPool:
    """The languages of random rankings: an order, a column of ``winners`` and a share for each."""

    orders: Ints
    winners: Ints
    shares: Floats
    draws: int

    @cached_property
    def complete(self) -> bool:
        """Whether few languages came up only once, so that few were missed (Good 1953)."""
        return bool(self.shares[self.shares * self.draws < 1.5].sum() < POOL_MISSING_MASS)

    def grammar(self, number: int) -> OtGrammar:
        """A grammar for one of the languages."""
        return OtGrammar(self.orders[number].tolist(), self.winners[:, number].tobytes())


class ParseTable(ContenderTable):
    """The contenders, and their *parses*: each profile with each overt form that it has.

    Attributes:
        parse_profile, parse_form: Those of each parse, in order of profile.
        parse_chance: The chance of the form when the profile wins. Tied forms are equally likely.
        possible: Whether some ranking produces each form.
    """

    def __init__(self, tableaux: Tableaux) -> None:
        super().__init__(tableaux)
        self.forms = forms = tableaux.forms
        parses = np.unique(self.profile_of * len(forms) + forms.of[self.contenders])
        self.parse_profile, self.parse_form = np.divmod(parses, len(forms))
        self.parse_chance = 1 / np.bincount(self.parse_profile)[self.parse_profile]
        self.possible: Bools = np.bincount(self.parse_form, minlength=len(forms)) > 0
        self._implied: dict[int, list[Erc]] = {}

    def grammar(self, order: Sequence[int]) -> OtGrammar:
        """The ranking with these columns, evaluated."""
        return OtGrammar(order, self.winners(np.array([order])).tobytes())

    def chances(self, grammar: OtGrammar) -> Floats:
        """The probability of each overt form, given its input."""
        won = grammar.winners[self.tableau_of[self.parse_profile]] == self.parse_profile
        return self.by_form(self.parse_form, won * self.parse_chance)

    def by_form(self, forms: Ints, values: Floats) -> Floats:
        """The sum of the values that go with each overt form."""
        return np.bincount(forms, values, len(self.forms)).astype(np.float64, copy=False)

    def parses(self, form: int) -> Ints:
        """The profiles that have an overt form."""
        t = self.forms.tableau[form]
        first, last = np.searchsorted(self.parse_profile, self.starts[t : t + 2])
        profiles: Ints = self.parse_profile[first:last][self.parse_form[first:last] == form]
        return profiles

    def parses_under(self, grammar: OtGrammar, forms: Ints) -> Ints:
        """The profiles by which a grammar produces these forms."""
        return grammar.winners[self.forms.tableau[forms]]

    def implied(self, form: int) -> list[Erc]:
        """The ERCs that a possible form implies, whichever of its parses is the winner.

        Each rival is compared with the fewest violations that any parse has of each constraint.
        """
        if form not in self._implied:
            t = self.forms.tableau[form]
            best = self.violations[self.parses(form)].min(axis=0)
            rivals = self.violations[self.starts[t] : self.starts[t + 1]]
            marks = dict.fromkeys(zip(pack(best < rivals), pack(best > rivals), strict=True))
            self._implied[form] = [Erc(w, l, self.size) for w, l in marks if l]
        return self._implied[form]

    def random_orders(self, n: int, random: np.random.Generator) -> Ints:
        """Uniform draws from the rankings that respect the a priori ones."""
        if not self.a_priori:
            return random.random((n, self.size)).argsort(axis=1)
        constraints = self.tableaux.constraints
        drawn = sample(ErcSet(constraints, ()), n=n, seed=int(random.integers(1 << 62)))
        column = {name: number for number, name in enumerate(constraints)}
        return np.array([[column[name] for name in ranking] for ranking in drawn.rankings])

    @cached_property
    def pool(self) -> RankingPool:
        """A sample of the prior over languages."""
        draws = int(np.clip(POOL_CELLS // (len(self) + self.size**2), *POOL_DRAWS))
        orders = self.random_orders(draws, np.random.default_rng(0))
        winners = self.winners(orders)
        first, same = distinct_rows(winners)
        return RankingPool(orders[first], winners[first].T.copy(), np.bincount(same) / draws, draws)
