"""A project as a sample: its observed forms are listed, and its candidates stay in lattices."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from operator import eq
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from otsolve.model.arrays import Bools, Floats, Ints
from otsolve.model.observation import Observation
from otsolve.model.project import Phonology, Project
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.lattice.graph import Lattice, Target
from otsolve.phonology.lattice.sums import Pool
from otsolve.typologies.declared import system_of

if TYPE_CHECKING:
    from otsolve.phonology.system import DeclaredSystem

_OF_CON = "markedness", "faithfulness", "constraints"


class _Forms(NamedTuple):
    tableau: Ints
    frequencies: Floats


class DeclaredSample:
    """The inputs of a declared system, with only the forms that were observed.

    Attributes:
        heard: The input of each form, numbered among the inputs that have any.
    """

    def __init__(self, system: "DeclaredSystem") -> None:
        self.system, self.constraints = system, system.constraints
        self.inputs = [competition.input for competition in system.competitions]
        sizes = [len(competition.observed) for competition in system.competitions]
        counts = np.array([heard.count for heard in self.observations()], np.float64)
        self.forms = _Forms(np.arange(len(sizes)).repeat(sizes), counts)
        self.heard: Ints = np.unique(self.forms.tableau, return_inverse=True)[1]

    def __getstate__(self) -> dict[str, object]:
        """The parses are many small arrays, slow to pickle, and a refit needs only their pool."""
        return {name: value for name, value in vars(self).items() if name != "parses"}

    def observations(self) -> tuple[Observation, ...]:
        """One for each form."""
        return tuple(heard for c in self.system.competitions for heard in c.observed.values())

    def observing(self, observed: Iterable[Mapping[Target, Observation]]) -> "DeclaredSample":
        """The same inputs and candidates, with other forms observed for each input."""
        system, pairs = copy(self.system), zip(self.system.competitions, observed, strict=True)
        system.competitions = [replace(competition, observed=forms) for competition, forms in pairs]
        return DeclaredSample(system)

    @cached_property
    def parses(self) -> list[Lattice]:
        """The parses of each form."""
        return [c.parses(form).trimmed() for c in self.system.competitions for form in c.observed]

    @cached_property
    def pools(self) -> tuple[Pool, Pool]:
        """The candidates of each input that was heard, and the parses of each form."""
        heard = [c.lattice for c in self.system.competitions if c.observed]
        cure = self.system.gen.alternations.widest()
        return Pool(heard, cure), Pool(self.parses, cure)

    @cached_property
    def ambiguous(self) -> Bools:
        """The forms whose parses differ in violations: only for those is log Z not linear."""
        if not self.heard.size:
            return np.zeros(0, np.bool_)
        weights = np.random.default_rng(0).uniform(50, 100, len(self.constraints))
        up, level, down = (self.pools[1].at(sign * weights).log_totals for sign in (1, 0, -1))
        return np.asarray(up + down - 2 * level > 1e-7)

    def agrees_with(self, other: "DeclaredSample") -> bool:
        """Whether the candidates are the same, and so is each constraint that both have."""
        ours, theirs = self.system.gen, other.system.gen
        shared = set(self.constraints) & set(other.constraints)

        def in_common(phonology: Phonology) -> object:
            marked = {each for each in phonology.markedness if each.name in shared}
            faithful = {each for each in phonology.faithfulness if each.name in shared}
            return vars(phonology) | dict.fromkeys(_OF_CON), marked, faithful

        # Constraints can bring prosody or segments with them, and then there are more candidates.
        counts = (
            {c.input: c.lattice.count() for c in s.system.competitions} for s in (self, other)
        )
        return in_common(ours.phonology) == in_common(theirs.phonology) and eq(*counts)


def sample_of(data: Tableaux | Project | DeclaredSample) -> Tableaux | DeclaredSample:
    """Data with all of their candidates: listed if they were given so, and else in lattices."""
    if not isinstance(data, Project):
        return data
    return DeclaredSample(system_of(data)) if data.phonology else data.listed()
