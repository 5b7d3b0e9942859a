"""A project's tableaux under a grammar: winners, the observed forms and some telling rivals."""

from collections.abc import Callable, Iterable

from otsolve.model.arrays import Floats
from otsolve.model.project import Project
from otsolve.model.tableaux import Tableau, Tableaux
from otsolve.phonology.lattice.graph import Lattice
from otsolve.phonology.lattice.paths import Path, paths
from otsolve.phonology.system import TIES, Competition, DeclaredSystem
from otsolve.ranking.ercs.bounding import contender_profiles
from otsolve.ranking.hierarchy import Hierarchy


def ranked_tableaux(project: Project, hierarchy: Hierarchy, inferred: bool) -> Tableaux:
    """The winners under any of some rankings, and the rival that each constraint would choose.

    Rankings that were ``inferred`` from the mappings all agree on the observed inputs.
    """
    order = hierarchy.order

    def tableau(competition: Competition) -> Tableau:
        promoted = ([column, *(c for c in order if c != column)] for column in order)
        rivals = map(competition.lattice.optimal, promoted)
        found = _with_rivals(competition, lambda lattice: lattice.optimal(order), rivals)
        if not hierarchy.total and not (inferred and competition.observed):
            found += competition.contenders(lambda m: contender_profiles(m, hierarchy.ercs) >= 0)
        return competition.tableau(found)

    system = DeclaredSystem(project)
    return system.gather(system.each(tableau))


def weighted_tableaux(project: Project, weights: Floats) -> Tableaux:
    """The winners under weights, with the best of those that do best on each constraint."""

    def tableau(competition: Competition) -> Tableau:
        rivals = (competition.lattice.optimal([c]).best(weights) for c in range(len(weights)))
        return competition.tableau(
            _with_rivals(competition, lambda some: some.best(weights), rivals)
        )

    system = DeclaredSystem(project)
    return system.gather(system.each(tableau))


def _with_rivals(
    competition: Competition, evaluate: Callable[[Lattice], Lattice], rivals: Iterable[Lattice]
) -> list[Path]:
    """The winners, the best parse of each observed form, and one candidate from each rival set."""
    observed = map(evaluate, map(competition.parses, competition.observed))
    winners = paths(evaluate(competition.lattice), TIES)
    return [*winners, *(path for some in (*observed, *rivals) for path in paths(some, 1))]
