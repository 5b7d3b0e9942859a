"""What the learners need to know of some tableaux, whatever the sample.

A *profile* is a set of tied contenders, and a language is one profile from each tableau. Many
rankings are evaluated at once: read as the digits of a number, highest constraint first, a
profile's violations are least when it wins, and those numbers are a matrix product.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.model.bits import pack
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.counting.operations import sample
from otsolve.ranking.ercs.conditions import a_priori_ercs
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.limits import enforce
from otsolve.typologies.contenders import contender_profiles, distinct_rows

_EXACT_BITS = 52
_BATCH = 1 << 18
"""Profiles times rankings evaluated at a time, which keeps them in the cache."""
_POOL_DRAWS = range(64, 4096)
_POOL_CELLS = 1 << 23
_MISSED = 0.002


@dataclass(frozen=True, eq=False)
class Language:
    """The columns of a ranking, highest first, and the profile that wins each tableau."""

    order: Sequence[int]
    winners: Ints

    @cached_property
    def key(self) -> bytes:
        """The same for all rankings with these winners."""
        return self.winners.tobytes()


@dataclass(frozen=True)
class Pool:
    """The languages of uniformly random rankings: a column of ``winners`` and a share for each."""

    orders: Ints
    winners: Ints
    shares: Floats
    draws: int

    @cached_property
    def saturated(self) -> bool:
        """Whether few languages came up only once, so that few were missed (Good 1953)."""
        return bool(self.shares[self.shares * self.draws < 1.5].sum() < _MISSED)

    def language(self, number: int) -> Language:
        """One of the languages."""
        return Language(self.orders[number].tolist(), self.winners[:, number].copy())


class Space:
    """The profiles of some tableaux.

    Attributes:
        violations, tableau: Those of each profile.
        starts: Tableau ``t`` has the profiles from ``starts[t]`` up to ``starts[t + 1]``.
        parse_profile, parse_form: The *parses*: each profile with each overt form that it has.
        parse_chance: The chance of the form when the profile wins. Tied forms are equally likely.
        possible: Whether some ranking produces each form.
    """

    def __init__(self, tableaux: Tableaux) -> None:
        self.tableaux, self.size = tableaux, len(tableaux.constraints)
        self.a_priori = a_priori_ercs(tableaux.constraints)
        numbers = [self._profiles(tableaux.dense[s.start : s.stop]) for s in tableaux.spans]
        self.starts: Ints = np.cumsum([0, *(own.max() + 1 for own in numbers)])
        self.tableau: Ints = np.repeat(np.arange(len(tableaux)), np.diff(self.starts))
        own = np.concatenate(numbers)
        contenders, forms = np.flatnonzero(own >= 0), len(tableaux.forms)
        profiles = (own + self.starts[tableaux.tableau_of])[contenders]
        self.violations = tableaux.dense[contenders[np.unique(profiles, return_index=True)[1]]]
        parses = np.unique(profiles * forms + tableaux.forms.of[contenders])
        self.parse_profile, self.parse_form = np.divmod(parses, forms)
        self.parse_chance = 1 / np.bincount(self.parse_profile)[self.parse_profile]
        self.possible: Bools = np.bincount(self.parse_form, minlength=forms) > 0
        self._implied: dict[int, list[Erc]] = {}

    def language(self, order: Sequence[int]) -> Language:
        """The language of the ranking with these columns."""
        return Language(order, self.winners(np.array([order]))[0])

    def winners(self, orders: Ints) -> Ints:
        """The winning profiles: a row for each ranking, and a column for each tableau."""
        step = max(1, _BATCH // len(self.tableau))
        return np.vstack([self._winners(orders[n : n + step]) for n in range(0, len(orders), step)])

    def chances(self, language: Language) -> Floats:
        """The probability of each overt form, given its input."""
        won = language.winners[self.tableau[self.parse_profile]] == self.parse_profile
        return self.by_form(self.parse_form, won * self.parse_chance)

    def by_form(self, forms: Ints, values: Floats) -> Floats:
        """The sum of the values that go with each overt form."""
        return np.bincount(forms, values, len(self.possible)).astype(np.float64, copy=False)

    def parses(self, form: int) -> Ints:
        """The profiles that have an overt form."""
        t = self.tableaux.forms.tableau[form]
        first, last = np.searchsorted(self.parse_profile, self.starts[t : t + 2])
        profiles: Ints = self.parse_profile[first:last][self.parse_form[first:last] == form]
        return profiles

    def pairs(self, profiles: Ints) -> tuple[Ints, Ints]:
        """Each of these profiles against every one of its tableau, itself included."""
        own = self.tableau[profiles]
        ends, sizes = self.starts[own + 1], self.starts[own + 1] - self.starts[own]
        enforce("cells", int(sizes.sum()) * self.size, "the table of winner–loser pairs")
        offsets = (ends - sizes.cumsum()).repeat(sizes)
        return profiles.repeat(sizes), np.arange(len(offsets)) + offsets

    def table(self, profiles: Ints) -> ErcTable:
        """The ERCs under which all these profiles win, and then the a priori rankings."""
        winners, losers = self.pairs(profiles)
        return ErcTable.comparing(self.digits[winners], self.digits[losers]).plus(self.a_priori)

    def implied(self, form: int) -> list[Erc]:
        """The ERCs that a possible form implies, whichever of its parses is the winner.

        Each rival is compared with the fewest violations that any parse has of each constraint.
        """
        if form not in self._implied:
            t = self.tableaux.forms.tableau[form]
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
    def pool(self) -> Pool:
        """A picture of the prior over languages. It depends on the tableaux alone."""
        affordable = _POOL_CELLS // (len(self.tableau) + self.size**2)
        draws = min(max(affordable, _POOL_DRAWS.start), _POOL_DRAWS.stop)
        orders = self.random_orders(draws, np.random.default_rng(0))
        winners = self.winners(orders)
        first, same = distinct_rows(winners)
        return Pool(orders[first], winners[first].T.copy(), np.bincount(same) / draws, draws)

    @cached_property
    def digits(self) -> np.ndarray:
        """The violations as small whole numbers that compare in the same way."""
        ranks = np.array([np.unique(c, return_inverse=True)[1] for c in self.violations.T]).T
        ranks -= np.minimum.reduceat(ranks, self.starts[:-1])[self.tableau]
        return np.ascontiguousarray(ranks, np.min_scalar_type(ranks.max()))

    def _winners(self, orders: Ints) -> Ints:
        base = int(self.digits.max()) + 2
        width = int(_EXACT_BITS / np.log2(base))  # as many digits as a float holds exactly
        places, standing = orders.argsort(axis=1), np.True_
        for top in range(0, self.size, width):
            inside = (top <= places) & (places < top + width)
            scale = inside * base ** (top + width - 1 - places).clip(0, width - 1)
            keys = scale.astype(np.float64) @ self.digits.T.astype(np.float64)
            if top:
                keys[~standing] = np.inf
            least = np.minimum.reduceat(keys, self.starts[:-1], axis=1)
            standing = keys == least.repeat(np.diff(self.starts), axis=1)
            if np.count_nonzero(standing) == least.size:
                break
        return np.flatnonzero(standing).reshape(len(orders), -1) % len(self.tableau)

    def _profiles(self, violations: Floats) -> Ints:
        """The profile of each candidate of one tableau, or -1 if it cannot win."""
        numbers = contender_profiles(violations)
        if not self.a_priori:
            return numbers
        contenders = violations[numbers >= 0]
        wins = []
        for number in range(numbers.max() + 1):
            mine = violations[np.argmax(numbers == number)]
            table = ErcTable.comparing(mine, contenders).plus(self.a_priori)
            wins.append(not demote(table, table.demanding)[1])
        renumbered: Ints = np.append(np.where(wins, np.cumsum(wins) - 1, -1), -1)[numbers]
        return renumbered


_recent = deque[Space](maxlen=1)


def space_of(tableaux: Tableaux) -> Space:
    """The space of some tableaux, kept for a next call with the same ones."""
    space = next((known for known in tuple(_recent) if known.tableaux is tableaux), None)
    _recent.append(space := space or Space(tableaux))
    return space
