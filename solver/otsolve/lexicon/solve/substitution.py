"""Which other inputs a loser rules out, besides the one for which it was found.

If /pad/ should give [pat] and gives [pad], so do /bad/, /paːd/ and the rest: a change to the input
that costs every parse of the observed form at least as much as it costs the loser cannot save that
form. This is the contrapositive of Tesar's (2014) output-drivenness, but checked and not assumed.

It needs the two inputs to have the same candidates, and each segment to add its own violations of
faithfulness. That holds if GEN and every environment treat the two segments alike, and if there is
no cap on changes, no metathesis, no coalescence and no local conjunction.
"""

from collections.abc import Collection, Hashable, Iterator
from functools import cache

import numpy as np

from otsolve.phonology.edits import Context
from otsolve.phonology.faithfulness import Site
from otsolve.phonology.generator import Generator
from otsolve.phonology.inventory import Class, Input
from otsolve.phonology.lattice.graph import Lattice
from otsolve.phonology.lattice.paths import Path


class Substitutions:
    """The segments that may replace those of an input, to no avail."""

    def __init__(self, gen: Generator) -> None:
        self._gen, changes = gen, gen.phonology.changes
        self._is_additive = changes.at_most is None and not (
            changes.metathesis or changes.coalescence or gen.con.automaton.conjunctions
        )
        self._classes = [gen.alternations.deletable]
        for constraint in gen.con.faithfulness:
            self._classes += [constraint.within] * (constraint.kind != "Ident")
            for pattern in constraint.left.pattern, constraint.right.pattern:
                terms = (term.members for chain in pattern.chains for term in chain)
                self._classes += [pattern.unseen, *terms]
        self._futile_at = cache(self._find_futile)
        self._treatment = cache(self._find_treatment)

    def futile(
        self, urs: Input, roots: Collection[int], parses: Lattice, loser: Path | None
    ) -> Iterator[Class]:
        """For each segment of an input, those that may stand there with the loser no worse off.

        Every arc of ``parses`` is on a path. With no loser, there are no parses either.
        """
        edits = loser.edits if loser else []
        for depth, (site, *_) in enumerate(self._gen.editor.contexts(urs, roots)):
            if site.symbol in self._gen.inventory.features:
                step = parses.steps[depth]
                outputs = Class(step.table.edits[label].output for label in step.labels.tolist())
                yield self._futile_at(site, outputs, edits[depth].output if edits else "")

    def _find_futile(self, site: Site, observed: Class, rival: str) -> Class:
        def handicaps(segment: str) -> np.ndarray:
            editor, context = self._gen.editor, Context(site._replace(symbol=segment))
            marks = {c.edit.output: c.violations for c in editor.choices(editor.start, context)}
            return np.array([np.subtract(marks[output], marks[rival]) for output in observed])

        own = site.symbol
        others = self._gen.alternations.alternants[own] if self._is_additive else []
        alike = (other for other in others if self._treatment(other) == self._treatment(own))
        return Class([own, *(s for s in alike if (handicaps(s) >= handicaps(own)).all())])

    def _find_treatment(self, segment: str) -> Hashable:
        """All that GEN and the environments of faithfulness know of a segment."""
        outcomes = Class([segment, *self._gen.alternations.alternants[segment]])
        return outcomes, tuple(segment in members for members in self._classes)
