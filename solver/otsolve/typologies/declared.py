"""Tableaux for the questions that need every contender of a project, or its winners."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from otsolve.model.arrays import Floats
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.tableaux import Tableau, Tableaux
from otsolve.ranking.ercs.bounding import contender_mask, contender_profiles

if TYPE_CHECKING:
    from otsolve.phonology.lattice.graph import Lattice
    from otsolve.phonology.lattice.paths import Path
    from otsolve.phonology.system import Competition, DeclaredSystem


def contender_tableaux(data: Tableaux | Project) -> Tableaux:
    """The tableaux or, for a project, its contenders: all that a question about rankings needs."""
    if isinstance(data, Tableaux):
        return data
    return system_of(data).contenders(contender_mask) if data.phonology else data.listed()


def sample_tableaux(
    data: Tableaux | Project, observations: Sequence[Observation] | None
) -> tuple[Tableaux, Sequence[Observation] | None]:
    """The same, with a sample that is by default the project's own, features and all."""
    if isinstance(data, Tableaux):
        return data, observations
    project = data if observations is None else data.observe(observations)
    if not project.phonology:
        return project.listed(), project.observations()
    system = system_of(project)
    return system.contenders(contender_mask), system.observations


def ranked_tableaux(project: Project, order: list[int], given: Sequence[Erc] = ()) -> Tableaux:
    """The winners under a ranking, with the rival that each constraint would choose if highest.

    With ERCs ``given``, the winners are those of any ranking that they allow.
    """

    def tableau(competition: "Competition") -> Tableau:
        promoted = ([column, *(c for c in order if c != column)] for column in order)
        rivals = map(competition.lattice.optimal, promoted)
        found = _with_rivals(competition, lambda lattice: lattice.optimal(order), rivals)
        if given:
            found += competition.contenders(lambda marks: contender_profiles(marks, given) >= 0)
        return competition.tableau(found)

    system = system_of(project)
    return system.gather(system.each(tableau))


def weighted_tableaux(project: Project, weights: Floats) -> Tableaux:
    """The winners under weights, with the best of those that do best on each constraint."""

    def tableau(competition: "Competition") -> Tableau:
        rivals = (competition.lattice.optimal([c]).best(weights) for c in range(len(weights)))
        return competition.tableau(
            _with_rivals(competition, lambda some: some.best(weights), rivals)
        )

    system = system_of(project)
    return system.gather(system.each(tableau))


def system_of(project: Project) -> "DeclaredSystem":
    """A project's lattices. Their modules load only now, so that listed tableaux never wait."""
    from otsolve.phonology.system import DeclaredSystem

    return DeclaredSystem(project)


def _with_rivals(
    competition: "Competition",
    evaluate: "Callable[[Lattice], Lattice]",
    rivals: "Iterable[Lattice]",
) -> "list[Path]":
    """The winners, the best parse of each observed form, and one candidate from each rival set."""
    from otsolve.phonology.lattice.paths import paths
    from otsolve.phonology.system import TIES

    observed = map(evaluate, map(competition.parses, competition.observed))
    winners = paths(evaluate(competition.lattice), TIES)
    return [*winners, *(path for some in (*observed, *rivals) for path in paths(some, 1))]
