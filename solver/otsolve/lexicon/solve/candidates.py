"""Where the candidates of a word come from: a declared GEN, or a project's listed tableaux."""

from dataclasses import replace
from itertools import compress

import numpy as np

from otsolve.lexicon.listed import Listed
from otsolve.lexicon.words import segment_reader
from otsolve.model.project import Project, split_morphemes
from otsolve.phonology.generator import Generator
from otsolve.phonology.inventory import Input


class DeclaredCandidates:
    """The candidates of a phonology."""

    def __init__(self, project: Project) -> None:
        self.gen = gen = Generator.of(project)
        self.read, self.spell, self.lattice = segment_reader(gen), gen.inventory.spell, gen.lattice
        self.input, self.target = gen.spelling.input, gen.spelling.target
        self.overt = gen.spelling.overt

    def faithfulness(self) -> tuple[list[int], list[int]]:
        """The columns of the general faithfulness constraints, and of the special cases."""
        every = self.gen.con.faithfulness
        first = len(self.gen.constraints) - len(every)
        special = [
            column
            for column, one in enumerate(every, first)
            if not one.is_general
            or any(c.kind == one.kind and one.within < c.within for c in every)
        ]
        return [c for c in range(first, first + len(every)) if c not in special], special


class ListedCandidates(Listed):
    """The candidates in a project's tableaux."""

    gen = None

    def __init__(self, project: Project) -> None:
        assert project.tableaux is not None
        self._faithful = project.constraints.faithful("a restrictive ranking")
        # EVAL on a lattice needs whole numbers, and only asks which of two counts is less.
        ranks = [np.unique(column, return_inverse=True)[1] for column in project.tableaux.dense.T]
        super().__init__(replace(project.tableaux, violations=np.array(ranks, np.float64).T))

    def input(self, typed: str) -> tuple[Input, frozenset[int]]:
        """The morphemes of an input. Which are roots makes no difference here."""
        return self.read(split_morphemes(typed)), frozenset()

    def faithfulness(self) -> tuple[list[int], list[int]]:
        """The columns of the faithfulness constraints. None is known to be a special case."""
        return list(compress(range(len(self._faithful)), self._faithful)), []


CandidateSource = DeclaredCandidates | ListedCandidates
