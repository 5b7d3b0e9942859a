"""Tableaux for the questions that need every contender of a project."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.ercs.bounding import contender_mask

if TYPE_CHECKING:
    from otsolve.phonology.system import DeclaredSystem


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


def system_of(project: Project) -> "DeclaredSystem":
    """A project's lattices. Their modules load only now, so that listed tableaux never wait."""
    from otsolve.phonology.system import DeclaredSystem

    return DeclaredSystem(project)
