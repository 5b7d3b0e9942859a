"""The candidates that compete most closely with the words, listed for the choice of constraints.

A word's input is a row of slots, one for each segment and each gap, and a candidate says what is in
each. The list starts with all that is one change from the word or from its input. The lattice then
supplies whatever else a grammar turns out to favour.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from otsolve.lexicon.discover.morphemes.lexicon import STEM, Change, Morphemes
from otsolve.lexicon.discover.sounds import EDGE, Form, Sounds
from otsolve.lexicon.pairing import NOTHING
from otsolve.model.arrays import Ints
from otsolve.phonology.changes import Alternations
from otsolve.phonology.inventory import MORPHEME, WORD
from otsolve.phonology.lattice.paths import Path


class InputMapping(NamedTuple):
    """An input, and the changes that make it a word."""

    morphemes: Morphemes
    changes: Sequence[Change]


class Slots(NamedTuple):
    """Candidates end to end, the words first, with an edge on each side of each."""

    underlying: Ints
    heard: Ints
    in_root: Ints
    candidates: Ints


class Rivals:
    """The rivals of some words.

    Attributes:
        words: The word with which each rival competes.
        winners: What each word has in its slots.
    """

    def __init__(self, sounds: Sounds, gen: Alternations, words: Sequence[InputMapping]) -> None:
        self._numbers, self._gaps = sounds.numbers, gen.insertions
        self._options = {NOTHING: [NOTHING, *self._known(gen.insertable)]}
        for symbol in sounds.symbols[EDGE + 1 :]:
            lost = [""] * (symbol in gen.deletable)
            self._options[sounds.numbers[symbol]] = self._known(
                [symbol, *gen.alternants[symbol], *lost]
            )
        self._inputs, self.winners, self._roots = zip(*map(self._laid_out, words), strict=True)
        self._listed = [{winner} for winner in self.winners]
        self._rivals: list[Form] = []
        self.words: list[int] = []
        for word, (faithful, winner) in enumerate(zip(self._inputs, self.winners, strict=True)):
            for start in dict.fromkeys([winner, faithful]):
                self._add(word, self._neighbours(faithful, start))

    def add(self, word: int, found: Iterable[Path]) -> None:
        """List some paths of a word's lattice."""
        edits = ([e for e in path.edits if e.output not in (WORD, MORPHEME)] for path in found)
        self._add(word, (tuple(self._numbers[edit.output] for edit in each) for each in edits))

    def slots(self) -> Slots:
        """The words and their rivals, as they now stand."""
        owners = [*range(len(self.winners)), *self.words]

        def joined(rows: Iterable[Form]) -> Ints:
            return np.array([slot for row in rows for slot in (EDGE, *row, EDGE)], np.int64)

        return Slots(
            joined(self._inputs[word] for word in owners),
            joined([*self.winners, *self._rivals]),
            joined(self._roots[word] for word in owners),
            np.arange(len(owners)).repeat([len(self._inputs[word]) + 2 for word in owners]),
        )

    def _known(self, symbols: Iterable[str]) -> list[int]:
        return [self._numbers[symbol] for symbol in symbols if symbol in self._numbers]

    def _add(self, word: int, candidates: Iterable[Form]) -> None:
        """Another way to the word itself is no rival."""
        form = list(filter(None, self.winners[word]))
        for candidate in candidates:
            if candidate not in self._listed[word] and list(filter(None, candidate)) != form:
                self._listed[word].add(candidate)
                self._rivals.append(candidate)
                self.words.append(word)

    def _neighbours(self, faithful: Form, start: Form) -> Iterator[Form]:
        for slot, underlying in enumerate(faithful):
            follows_empty_gap = slot and not (underlying or faithful[slot - 1] or start[slot - 1])
            for option in () if follows_empty_gap else self._options[underlying]:
                yield (*start[:slot], option, *start[slot + 1 :])

    def _laid_out(self, word: InputMapping) -> tuple[Form, Form, Form]:
        """The slots of an input, of its word, and whether each is in the root."""
        step = self._gaps + 1
        slots = [
            (slot, part == STEM)
            for part, form in enumerate(word.morphemes)
            for segment in form
            for slot in (*[NOTHING] * self._gaps, segment)
        ]
        faithful, in_root = zip(*slots, *[(NOTHING, slots[-1][1])] * self._gaps, strict=True)
        winner = list(faithful)
        for place, old, new in word.changes:
            first = place * step + self._gaps * len(old)
            winner[first : first + max(len(new), 1)] = new or (NOTHING,)
        return faithful, tuple(winner), in_root
