"""The candidates of words, listed from the lattices of a phonology."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from math import prod
from statistics import fmean

import numpy as np

from otsolve.model.arrays import Floats, Ints
from otsolve.model.project import Project
from otsolve.phonology.generator import Generator
from otsolve.phonology.inventory import Form, Input
from otsolve.phonology.lattice.paths import paths
from otsolve.runtime.progress import report

_COUNTED = 100
"""Combinations of URs whose paths are counted, for each word."""


@dataclass(frozen=True)
class Candidates:
    """Candidates, input by input: the input that each is of, and perhaps a label for its parse."""

    owners: Ints
    outputs: Sequence[str]
    violations: Floats
    parses: Sequence[str] = ()


class Generated:
    """A phonology as a source of candidates for a lexicon."""

    def __init__(self, project: Project) -> None:
        self._gen = Generator.of(project)
        self.constraints, self.alternations = self._gen.constraints, self._gen.alternations
        self.read, self.spell = self._gen.inventory.read, self._gen.inventory.spell

    def overt(self, morphemes: Input) -> str:
        """The label of the candidates that sound like these morphemes."""
        return self.spell(sum(morphemes, ()))

    def count(self, urs: Sequence[tuple[Form, ...]]) -> float:
        """How many paths a word has, given its morphemes' URs; an estimate if they are many."""
        counts = [self._gen.lattice(some).count() for some in islice(product(*urs), _COUNTED)]
        return fmean(counts) * prod(map(len, urs))

    def changes(self, unpunished: bool = False) -> Iterator[str]:
        """What each segment may become, or only what no faithfulness constraint charges for."""
        for old, results in self._gen.editor.outcomes(unpunished).items():
            yield f"{self.spell((old,))} → {' '.join(self.spell((new,)) for new in results)}"

    def candidates(self, inputs: Sequence[Input]) -> Candidates:
        """The candidates of each input. One for which ``exactly_one`` cannot hold has none."""
        sizes, outputs, violations = [], list[str](), []
        for morphemes in inputs:
            found = list(paths(self._gen.lattice(morphemes)))
            sizes.append(len(found))
            outputs += (self._gen.spelling.overt(path.text) for path in found)
            violations += [path.violations for path in found]
            report("inputs", len(sizes), len(inputs))
        owners = np.repeat(np.arange(len(inputs)), sizes)
        return Candidates(owners, outputs, np.array(violations).reshape(-1, len(self.constraints)))
