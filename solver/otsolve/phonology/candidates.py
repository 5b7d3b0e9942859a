"""Gen and Con for a system of segments: the candidates of any input, and their violations."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from otsolve.model.arrays import Floats, Ints
from otsolve.model.constraints import Constraints
from otsolve.model.project import Faithfulness, Markedness, Phonology
from otsolve.phonology.changes import Correspondence, alternants, insertable
from otsolve.phonology.inventory import Class, Form, Inventory, mark_order
from otsolve.phonology.notation import GAP, NOTHING, Notation
from otsolve.phonology.patterns import Pattern, Strings
from otsolve.phonology.places import Input, Places
from otsolve.runtime.errors import InputError
from otsolve.runtime.progress import report

_BATCH = 1 << 17  # candidates built at once, or all those of one input if it has more
_BLOCK = 1 << 14  # candidates judged at once: few enough to stay in the processor's cache


@contextmanager
def at(place: object, field: str = "phonology") -> Iterator[None]:
    """Say where any bad input within a ``with`` block was found."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}", field) from None


@dataclass(frozen=True)
class Candidates:
    """Candidates, input by input: the input that each is of, and perhaps a label for its parse."""

    owners: Ints
    outputs: Sequence[str]
    violations: Floats
    parses: Sequence[str] = ()


class Generator:
    """Builds and judges the candidates of a phonology.

    Attributes:
        alternants: The other segments that each segment may become.
        deletable: The segments that may be deleted.
        insertable: The segments that may be inserted.

    >>> from otsolve.model.project import Changes, Segment
    >>> gen = Generator(Phonology(
    ...     (Segment("t"), Segment("a")), Changes(delete="t"),
    ...     (Markedness("NoCoda", "t #"),), (Faithfulness("Max", "Max"),)))
    >>> candidates = gen.candidates([gen.read(["at"])])
    >>> candidates.outputs, candidates.violations.tolist()
    (['at', 'a'], [[1.0, 0.0], [0.0, 1.0]])
    """

    def __init__(self, phonology: Phonology) -> None:
        notation, changes = _notation(phonology), phonology.changes
        self._inventory = notation.inventory
        with at("changes"):
            self.alternants = alternants(notation, changes)
            self.deletable = notation.segments(changes.delete) if changes.delete else Class()
            self.insertable = insertable(notation, changes)
            self._once = notation.segments(changes.exactly_one) if changes.exactly_one else None
        becomes = {s: ts + [NOTHING] * (s in self.deletable) for s, ts in self.alternants.items()}
        self._places = Places(becomes, self.insertable, changes.at_most)
        self._markedness = [_pattern(constraint, notation) for constraint in phonology.markedness]
        self._faithfulness = [_correspondence(c, notation) for c in phonology.faithfulness]
        self._charges = list(map(self._tabulate, self._faithfulness))
        marked = tuple(constraint.name for constraint in phonology.markedness)
        faithful = tuple(constraint.name for constraint in phonology.faithfulness)
        self.constraints = Constraints(marked + faithful, markedness=marked, faithfulness=faithful)

    def read(self, morphemes: Sequence[str]) -> Input:
        """The segments of each morpheme of a word."""
        return self._inventory.read(morphemes)

    def spell(self, form: Form) -> str:
        """A UR as it is printed."""
        return self._inventory.spell(form)

    def overt(self, morphemes: Input) -> str:
        """The label of the candidates that sound like these morphemes."""
        return self.spell(sum(morphemes, ()))

    def count(self, urs: Sequence[tuple[Form, ...]]) -> int:
        """How many candidates are built for a word, given the URs of each of its morphemes."""
        return self._places.count(urs)

    def changes(self, unpunished: bool = False) -> Iterator[str]:
        """What each segment may become, or only what no faithfulness constraint charges for."""
        numbers, charges = self._places.numbers, self._charges if unpunished else []
        for old, choices in self._places.choices.items():
            free = [
                new
                for new in choices[1:]
                if not any(c[numbers[old], numbers[new]] for c in charges)
            ]
            if free:
                source, *results = (self.spell((s.strip(GAP),)) for s in (old, *free))
                yield f"{source} → {' '.join(results)}"

    def candidates(self, inputs: Sequence[Input]) -> Candidates:
        """The candidates of each input. One for which ``exactly_one`` cannot hold has none."""
        before = np.cumsum([0, *(self.count([(form,) for form in urs]) for urs in inputs[:-1])])
        starts = np.unique(before // _BATCH, return_index=True)[1].tolist()
        batches = []
        for start, stop in pairwise([*starts, len(inputs)]):
            batches.append(self._batch(inputs[start:stop]))
            report("inputs", stop, len(inputs))
        return Candidates(
            np.concatenate([b.owners + start for b, start in zip(batches, starts, strict=True)]),
            [output for batch in batches for output in batch.outputs],
            np.concatenate([batch.violations for batch in batches]),
        )

    def _batch(self, inputs: Sequence[Input]) -> Candidates:
        sources = self._places.lay_out(inputs)
        owners, strings = self._places.expand(sources)
        if self._once:
            counted = np.array([symbol in self._once for symbol in self._places.symbols])
            allowed = counted[strings].sum(axis=0) == 1
            owners, strings = owners[allowed], strings[:, allowed]
        outputs, violations = self._judge(sources, owners, strings)
        if self.deletable or self.insertable:
            kept = _distinct(owners, outputs, violations)
            owners, violations, outputs = owners[kept], violations[kept], [outputs[c] for c in kept]
        return Candidates(owners, outputs, violations)

    def _judge(self, sources: Strings, owners: Ints, strings: Strings) -> tuple[list[str], Floats]:
        """The spelling and the violations of every candidate."""
        symbols = self._places.symbols
        environments = [constraint.applies(sources, symbols) for constraint in self._faithfulness]
        outputs: list[str] = []
        violations = np.empty((len(owners), len(self.constraints)))
        for start in range(0, len(owners), _BLOCK):
            rows = slice(start, start + _BLOCK)
            block = strings[:, rows]
            pairs = sources[:, owners[rows]].astype(np.int64) * len(symbols) + block
            columns = [pattern.count(block, symbols) for pattern in self._markedness]
            for charges, applies in zip(self._charges, environments, strict=True):
                columns.append((charges.take(pairs) * applies[:, owners[rows]]).sum(axis=0))
            violations[rows] = np.transpose(columns)
            outputs += self._inventory.spell_lines(self._places.text(block))
        return outputs, violations

    def _tabulate(self, constraint: Correspondence) -> NDArray[np.int16]:
        """What a constraint charges for turning each symbol into each other."""
        numbers = self._places.numbers
        charges = np.zeros((len(numbers), len(numbers)), np.int16)
        for old, choices in self._places.choices.items():
            for new in choices[1:]:
                charges[numbers[old], numbers[new]] = constraint.charge(old, new)
        return charges


def _distinct(owners: Ints, outputs: list[str], violations: Floats) -> list[int]:
    """One of each set of candidates that nothing tells apart, as when either t of /tt/ is lost."""
    profiles = violations.view(f"V{violations.itemsize * violations.shape[1]}").ravel().tolist()
    keys = zip(owners.tolist(), outputs, profiles, strict=True)
    return list(dict(zip(keys, range(len(outputs)), strict=True)).values())


def _notation(phonology: Phonology) -> Notation:
    with at("segments"):
        notation = Notation(Inventory.of(phonology.segments), phonology.classes)
    marks = []
    for feature, example in phonology.marks.items():
        with at(f'mark "{feature}"'):
            marks.append(notation.mark(feature, example))
    for mark, bearers in sorted(marks, key=lambda pair: mark_order(pair[0])):
        with at(f'mark "{mark.feature}"'):
            inventory = notation.inventory.marked(mark, notation.segments(bearers))
        notation = Notation(inventory, phonology.classes)
    for name in sorted(phonology.classes):
        with at(f'class "{name}"'):
            notation.define(name)
    return notation


def _pattern(constraint: Markedness, notation: Notation) -> Pattern:
    with at(f'markedness "{constraint.name}"'):
        pattern = notation.pattern(constraint.pattern, constraint.tier)
        if any(all(link.optional for link in chain) for chain in pattern.chains):
            raise InputError("the pattern asks for nothing (give it a class that is not optional)")
        return pattern


def _correspondence(constraint: Faithfulness, notation: Notation) -> Correspondence:
    with at(f'faithfulness "{constraint.name}"'):
        return Correspondence.parse(constraint.definition, notation)
