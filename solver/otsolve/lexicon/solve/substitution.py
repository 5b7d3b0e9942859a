"""Which other inputs a loser rules out, besides the one for which it was found.

If /pad/ should give [pat] and gives [pad], /bad/ and /paːd/ are no help: a change to the input that
costs every parse of the observed form at least as much as it costs the loser cannot save that form.
This is the contrapositive of Tesar's (2014) output-drivenness, but checked and not assumed.

The argument needs three things of the new input. The loser is still a candidate, the observed form
has no new parse, and each segment adds its own violations, whatever the others are. So a segment is
only replaced by one that GEN and every environment treat alike, and that differs for Ident alone.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cache, partial
from operator import ge, sub

from otsolve.phonology.faithfulness import Edit, Site
from otsolve.phonology.generator import Generator
from otsolve.phonology.inventory import Class, Input
from otsolve.phonology.lattice.graph import Lattice, Target
from otsolve.phonology.lattice.paths import Path


class Substitutions:
    """The segments that may replace those of an input, to no avail."""

    def __init__(self, gen: Generator) -> None:
        self._gen, self._allowed = gen, gen.alternations
        marked = len(gen.phonology.markedness)
        conjuncts = (n for c in gen.con.automaton.conjunctions for n in (c.first, c.second))
        self._is_additive = all(n < marked for n in conjuncts) and not gen.con.automaton.positions
        self._classes = [gen.alternations.deletable]
        for constraint in gen.con.faithfulness:
            self._classes += [constraint.within] * (constraint.kind != "Ident")
            for pattern in constraint.left.pattern, constraint.right.pattern:
                terms = (term.members for chain in pattern.chains for term in chain)
                self._classes += [pattern.unseen, *terms]
        self._no_better, self._treatment = cache(self._find_no_better), cache(self._find_treatment)
        self._marks = cache(self._find_marks)

    def futile(
        self, urs: Input, roots: Collection[int], form: Target, parses: Lattice, loser: Path | None
    ) -> Iterator[Class]:
        """For each segment of an input, those that may stand there with the loser no worse off.

        Every arc of ``parses`` is on a path. With no loser, there are no parses either.
        """
        contexts = self._gen.editor.contexts(urs, roots)
        depths = [n for n, c in enumerate(contexts) if c.site.symbol in self._allowed.alternants]
        sites, edits = [contexts[depth].site for depth in depths], loser.edits if loser else []
        arcs = (parses.steps[depth] for depth in depths)
        observed = _correspondents([s.table.edits[n] for n in s.labels.tolist()] for s in arcs)
        rivals = _correspondents(edits[depth : depth + 1] for depth in depths)
        cap = self._gen.phonology.changes.at_most
        spare = cap - sum(map(_changes, edits)) if loser and cap is not None else math.inf
        for n, site in enumerate(sites):
            others = self._no_better(site, Class(observed[n]), Class(rivals[n]))
            if self._has_twin(sites, n):
                others = Class()
            if cap is not None:
                others -= Class(form.text)  # which might bring another parse under the cap
                if others and site.symbol in rivals[n] and (spare := spare - 1) < 0:
                    others = Class()  # one more change would take the loser past it
            yield others | {site.symbol}

    def _has_twin(self, sites: Sequence[Site], n: int) -> bool:
        """Whether a neighbour could be the same segment, in which case the two cannot swap."""
        own, neighbours = sites[n].symbol, (*sites[max(n - 1, 0) : n], *sites[n + 1 : n + 2])
        return bool(self._gen.phonology.changes.metathesis) and any(
            self._treatment(other.symbol) == self._treatment(own) for other in neighbours
        )

    def _find_no_better(self, site: Site, observed: Class, rivals: Class) -> Class:
        """The other segments for which no observed output gains on the loser's."""

        def handicaps(segment: str) -> list[int]:
            marks = partial(self._marks, site._replace(symbol=segment))
            return [n for o in observed for r in rivals for n in map(sub, marks(o), marks(r))]

        own = site.symbol
        if not self._is_additive or self._allowed.fusions(own, own):
            return Class()
        alike = (
            s for s in self._allowed.alternants[own] if self._treatment(s) == self._treatment(own)
        )
        return Class(other for other in alike if all(map(ge, handicaps(other), handicaps(own))))

    def _find_marks(self, source: Site, output: str) -> list[int]:
        edit = Edit(source, output, (source,), (0,))
        return [int(c.judge(n, 0, edit)[1]) for n, c in enumerate(self._gen.con.faithfulness)]

    def _find_treatment(self, segment: str) -> Hashable:
        """All that GEN and the environments of faithfulness know of a segment."""
        allowed = self._allowed
        swaps = any(allowed.may_swap(segment, other) for other in allowed.alternants)
        outcomes = Class([segment, *allowed.alternants[segment]])
        classes = tuple(segment in members for members in self._classes)
        return outcomes, swaps, bool(allowed.fusions(segment, segment)), classes


def _correspondents(edits: Iterable[Iterable[Edit]]) -> defaultdict[int, set[str]]:
    """What each segment of an input may become, given the edits that are made at each."""
    found = defaultdict[int, set[str]](set)
    for position, here in enumerate(edits):
        for edit in here:
            for offset in edit.offsets:
                found[position + offset].add(edit.output)
    return found


def _changes(edit: Edit) -> int:
    """What an edit counts for under ``at_most``."""
    alters = bool(edit.sources) and [edit.output] != [source.symbol for source in edit.sources]
    return edit.inserts + alters + (edit.offsets == (1,))
