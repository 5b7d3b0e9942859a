"""A project's candidates as tableaux: the contenders under rankings or weights, or them all."""

from typing import Literal

import numpy as np

from otsolve.harmonic.linear import separate
from otsolve.model.arrays import Bools, Floats
from otsolve.model.project import Project
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.lattice.contenders import unbounded
from otsolve.runtime.errors import require_choice
from otsolve.typologies.declared import contender_tableaux, system_of

Listed = Literal["ot", "hg", "all"]


def generate_tableaux(project: Project, *, candidates: Listed = "ot") -> Tableaux:
    """The tableaux of a project's inputs, with its mappings observed.

    ``"ot"`` lists the candidates that some ranking lets win, and ``"hg"`` those that some weights
    do. Both list the observed forms too. MaxEnt needs ``"all"``, which can be very many.

    >>> from otsolve import read_project
    >>> generate_tableaux(read_project("examples/ngx.toml"))
    <Tableaux: 4 inputs, 28 candidates, 5 constraints>
    """
    require_choice(candidates, Listed, "candidates")
    if candidates == "ot" or not project.phonology:
        return contender_tableaux(project)
    system = system_of(project)
    return system.every_candidate() if candidates == "all" else system.contenders(can_win)


def unbounded_tableaux(data: Tableaux | Project) -> Tableaux:
    """The tableaux or, for a project, the candidates that no one rival bounds.

    They are all that matter under weights that are not negative.
    """
    if isinstance(data, Tableaux):
        return data
    return system_of(data).contenders(unbounded) if data.phonology else data.listed()


def can_win(profiles: Floats) -> Bools:
    """Which of some different profiles of violations win under some weights.

    >>> can_win(np.array([[0, 4], [1, 1], [4, 0], [3, 0.9]])).tolist()
    [True, True, True, False]
    """
    wins = unbounded(profiles)
    rivals = profiles[wins]
    differences = (np.delete(rivals, n, axis=0) - own for n, own in enumerate(rivals))
    wins[wins] = [separate(rows) is not None for rows in differences]
    return wins
