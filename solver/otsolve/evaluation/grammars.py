"""What evaluation asks of a grammar, as rankings and as weights answer it.

Lattices and linear programs load only when they are needed, so that listed tableaux never wait.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from otsolve.model.arrays import Bools, Floats, distinct_rows
from otsolve.model.constraints import Constraints
from otsolve.model.project import Project
from otsolve.model.results.evaluation import Evaluation
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.bounding import contender_profiles
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.hierarchy import Hierarchy
from otsolve.runtime.errors import InputError, require
from otsolve.typologies.declared import contender_tableaux, system_of
from otsolve.typologies.evaluation import ranked, won_by
from otsolve.typologies.evaluator import least_in_tableau

if TYPE_CHECKING:
    from otsolve.phonology.lattice.graph import Lattice

_ROUNDING = 1e-12
"""Penalties that differ by less than this share of their size are a tie, as 0.1 + 0.2 and 0.3."""


@dataclass(frozen=True)
class Ranked:
    """Optimality Theory, under every ranking of a hierarchy that is given or ``inferred``."""

    hierarchy: Hierarchy
    inferred: bool = False

    def listed(self, project: Project, contenders: bool) -> Tableaux:
        """A project's contenders, or else its winners and their most telling rivals."""
        if contenders:
            return contender_tableaux(project)
        from otsolve.evaluation.rivals import ranked_tableaux

        return ranked_tableaux(project, self.hierarchy, self.inferred)

    def best(self, lattice: "Lattice") -> "Lattice":
        """The winners under one of the rankings."""
        return lattice.optimal(self.hierarchy.order)

    def can_win(self, constraints: Constraints, violations: Floats) -> Bools:
        """Whether each candidate of one tableau wins under some ranking or other."""
        return contender_profiles(violations, a_priori_ercs(constraints)) >= 0

    def evaluate(self, listed: Tableaux, shown: Collection[int], _: object) -> Evaluation:
        """The winners, and what puts each loser out."""
        return ranked(listed, self.hierarchy, shown)


@dataclass(frozen=True)
class Weighted:
    """Harmonic Grammar or MaxEnt. The weights are in the order of the columns."""

    weights: Mapping[str, float]
    maxent: bool

    @classmethod
    def of(cls, constraints: Constraints, given: Mapping[str, float], maxent: bool) -> Self:
        """The grammar with these weights, once they are checked."""
        by_column = dict(zip(constraints.columns(given, "weights"), given.values(), strict=True))
        if missing := [name for column, name in enumerate(constraints) if column not in by_column]:
            cause = f"{', '.join(missing)} left out of the weights"
            raise InputError(f"{cause} (name every constraint)", "weights")
        require(all(map(math.isfinite, by_column.values())), "weights", "finite numbers")
        weights = {name: float(by_column[column]) for column, name in enumerate(constraints)}
        for d in constraints.a_priori:
            in_line = weights[d.higher] >= weights[d.lower]
            require(in_line, "weights", f"in line with the a priori ranking {d}")
        return cls(weights, maxent)

    def listed(self, project: Project, contenders: bool) -> Tableaux:
        """A project's contenders, or else its winners and their most telling rivals."""
        if not contenders:
            from otsolve.evaluation.rivals import weighted_tableaux

            return weighted_tableaux(project, self._vector)
        from otsolve.harmonic.contenders import generate_tableaux

        expectation = "0 or more, for the winners to be among a project's contenders"
        require(self._vector.min() >= 0, "weights", expectation)
        return generate_tableaux(project, candidates="hg")

    def best(self, lattice: "Lattice") -> "Lattice":
        """The candidates of greatest harmony."""
        return lattice.best(self._vector)

    def can_win(self, _: Constraints, violations: Floats) -> Bools:
        """Whether each candidate of one tableau wins under some weights or other."""
        from otsolve.harmonic.contenders import can_win

        first, same = distinct_rows(violations)
        wins: Bools = can_win(violations[first])[same]
        return wins

    def evaluate(
        self, listed: Tableaux, shown: Collection[int], source: Tableaux | Project
    ) -> Evaluation:
        """The winners and the penalties. Probabilities count all the candidates of ``source``."""
        order = np.argsort(-self._vector, kind="stable").tolist()
        penalties = np.asarray(listed.violations @ self._vector)
        least = least_in_tableau(penalties, listed.starts)
        names = listed.constraints.ranking(c for c in order if not shown or c in shown)
        return replace(
            won_by(listed, order, penalties <= least + _ROUNDING * np.abs(least)),
            weights=self.weights,
            penalties=tuple(penalties.tolist()),
            probabilities=self._probabilities(listed, penalties, source) if self.maxent else (),
            columns=tuple((name,) for name in names),
        )

    def _probabilities(
        self, listed: Tableaux, penalties: Floats, source: Tableaux | Project
    ) -> tuple[float, ...]:
        if isinstance(source, Project):
            from otsolve.phonology.lattice.sums import Pool

            competitions = {each.input: each for each in system_of(source).competitions}
            lattices = [competitions[name].lattice for name in listed.inputs]
            log_totals = Pool(lattices).at(self._vector).log_totals
        else:
            log_totals = np.logaddexp.reduceat(-penalties, listed.starts[:-1])
        return tuple(np.exp(-penalties - log_totals[listed.tableau_of]).tolist())

    @property
    def _vector(self) -> Floats:
        return np.array(list(self.weights.values()))


Grammar = Ranked | Weighted
