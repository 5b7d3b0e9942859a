"""Where the candidates of a word come from: a declared GEN, or a project's listed tableaux."""

from collections.abc import Collection, Sequence
from itertools import compress

import numpy as np

from otsolve.lexicon.words import segment_reader
from otsolve.model.project import NULL, Project, split_morphemes
from otsolve.phonology.generator import Generator
from otsolve.phonology.inventory import Form, Input
from otsolve.phonology.lattice.graph import Labels, Lattice, Step, Target, Text
from otsolve.runtime.errors import InputError, suggestion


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


class ListedCandidates:
    """Listed tableaux, each as a lattice of one step. A form is not divided into segments."""

    gen = None

    def __init__(self, project: Project) -> None:
        assert project.tableaux is not None
        self._tableaux = tableaux = project.tableaux
        self._faithful = project.constraints.faithful("a restrictive ranking")
        self._spans: dict[str, range] = {}
        for label, span in zip(tableaux.inputs, tableaux.spans, strict=True):
            if self._spans.setdefault(_key(self.input(label)[0]), span) != span:
                raise InputError(
                    f"tableaux, {tableaux.place(span.start)}: an earlier tableau has the same "
                    "input (join the two)",
                    "tableaux",
                )
        self._labels = {self.target(output).text: output for output in tableaux.outputs}

    def read(self, morphemes: Sequence[str]) -> Input:
        """The form of each morpheme of a word."""
        return tuple((morpheme,) if morpheme else () for morpheme in morphemes)

    def spell(self, form: Form) -> str:
        """A UR as it is printed."""
        return "".join(form) or NULL

    def input(self, typed: str) -> tuple[Input, frozenset[int]]:
        """The morphemes of an input. Which are roots makes no difference here."""
        return self.read(split_morphemes(typed)), frozenset()

    def target(self, typed: str) -> Target:
        """A form without its boundaries and spaces, which are not heard."""
        return Target(("".join("".join(split_morphemes(typed)).split()),))

    def overt(self, text: Text) -> str:
        """A candidate as it is listed."""
        return self._labels[text]

    def lattice(self, morphemes: Input, roots: Collection[int]) -> Lattice:
        """The candidates that are listed for an input."""
        if (key := _key(morphemes)) not in self._spans:
            raise InputError(
                f'tableaux: none has the input "{key}"{suggestion(key, self._spans)}, and each '
                "combination of a word's URs needs one",
                "tableaux",
            )
        span = self._spans[key]
        # A lattice needs whole numbers, and a ranking only asks which of two counts is less.
        columns = self._tableaux.dense[span.start : span.stop].T
        counts = np.array([np.unique(c, return_inverse=True)[1] for c in columns], np.float64)
        texts = [self.target(self._tableaux.outputs[row]).text for row in span]
        ends = np.zeros(len(span), np.int64)
        return Lattice((Step(ends, ends, np.arange(len(span)), 1, Labels(counts.T, texts, span)),))

    def faithfulness(self) -> tuple[list[int], list[int]]:
        """The columns of the faithfulness constraints. None is known to be a special case."""
        return list(compress(range(len(self._faithful)), self._faithful)), []


CandidateSource = DeclaredCandidates | ListedCandidates


def _key(urs: Input) -> str:
    return "+".join(text for form in urs for text in form) or NULL
