"""A set of rankings that is taken as a grammar: strata, a partial order, or what data require."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise
from typing import Self

from otsolve.model.bits import ColumnSet
from otsolve.model.constraints import Constraints
from otsolve.model.erc import Erc
from otsolve.model.ranking import parse_chains
from otsolve.model.results.ranking import Basis
from otsolve.ranking.ercs.demotion import demote, order_for
from otsolve.ranking.ercs.fusion import reduce_to_basis
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import InputError, require


@dataclass(frozen=True)
class Hierarchy:
    """The rankings that satisfy some consistent ERCs.

    Attributes:
        strata: The columns of each stratum, if that is how the rankings were given.

    >>> partial = Hierarchy.typed(Constraints(("A", "B", "C", "D")), "A >> B >> D; A >> C >> D")
    >>> partial.groups(partial.order), partial.groups([1, 3])
    ([[0], [1, 2], [3]], [[1], [3]])
    """

    size: int
    ercs: Sequence[Erc]
    strata: Sequence[Sequence[int]] = ()

    @classmethod
    def of(cls, basis: Basis) -> Self:
        """The rankings that a basis allows."""
        return cls(len(basis.constraints), [argument.erc for argument in basis.ercs])

    @classmethod
    def typed(cls, constraints: Constraints, ranking: str | Sequence[str | Sequence[str]]) -> Self:
        """Strata that name every constraint, or chains of them that are joined by semicolons."""
        size, given = len(constraints), a_priori_ercs(constraints)
        parts = [ranking] if isinstance(ranking, str) else ranking
        known = {*constraints, *constraints.abbreviations}
        if len(parts) == 1 and isinstance(parts[0], str):
            chains = parse_chains(parts[0], known)
            if len(chains) > 1:
                given += [erc for c in chains if c for erc in _ercs(constraints.strata(c), size)]
                return cls(size, _basis(given, size))
        strata = list(filter(None, constraints.strata(ranking)))
        if left_out := constraints.ranking(sorted(set(range(size)) - set(chain(*strata)))):
            cure = 'name every constraint, or end a partial order with ";"'
            raise InputError(f"{', '.join(left_out)} left out of the ranking ({cure})", "ranking")
        depth = {constraints.names[c]: n for n, stratum in enumerate(strata) for c in stratum}
        for d in constraints.a_priori:
            in_line = depth[d.higher] <= depth[d.lower]
            require(in_line, "ranking", f"in line with the a priori ranking {d}")
        return cls(size, [*given, *_ercs(strata, size)], strata)

    @property
    def total(self) -> bool:
        """Whether one ranking was given."""
        return len(self.strata) == self.size

    @cached_property
    def order(self) -> list[int]:
        """The columns of one of the rankings, in which each stands as high as it can."""
        if self.total:
            return list(chain(*self.strata))
        order = order_for(self._table, self._table.demanding)
        assert order is not None
        return order

    def can_precede(self, columns: ColumnSet) -> ColumnSet:
        """The constraints that some ranking puts no lower than the highest of ``columns``."""
        _, residue = demote(self._table, self._table.demanding, columns)
        return sum(1 << column for column, l in enumerate(self._table.l) if not l & residue)

    def groups(self, columns: Iterable[int]) -> list[list[int]]:
        """Some columns in ``order``, cut wherever all before the cut outrank all after it."""
        wanted = set(columns)
        ordered = [column for column in self.order if column in wanted]
        if self.strata:
            depth = {column: n for n, stratum in enumerate(self.strata) for column in stratum}
            return [list(group) for _, group in groupby(ordered, depth.__getitem__)]
        groups: list[list[int]] = []
        later, undominated = sum(1 << column for column in ordered), 0
        for column in ordered:
            if not later & undominated:
                groups.append([])
            groups[-1].append(column)
            later ^= 1 << column
            undominated |= self.can_precede(1 << column)
        return groups

    @cached_property
    def _table(self) -> ErcTable:
        return ErcTable.of(self.ercs, self.size)


def _ercs(strata: Sequence[Sequence[int]], size: int) -> list[Erc]:
    ercs = []
    for higher, lower in pairwise(strata):
        below = sum(1 << column for column in lower)
        ercs += [Erc(1 << column, below, size) for column in higher]
    return ercs


def _basis(ercs: Sequence[Erc], size: int) -> list[Erc]:
    table = ErcTable.of(ercs, size)
    if order_for(table, table.demanding) is None:
        cause = "the ranking goes in a circle, by itself or with the a priori rankings"
        raise InputError(f"{cause} (remove one of its dominations)", "ranking")
    return [erc for erc, _ in reduce_to_basis(table, table.demanding, "skeletal")]
