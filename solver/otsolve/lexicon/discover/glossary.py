"""What a project calls the morphemes of a table, and its words as the project lists them."""

import re
from collections.abc import Iterable, Iterator, Sequence

from otsolve.lexicon.discover.morphemes.lexicon import (
    PREFIX,
    STEM,
    SUFFIX,
    Change,
    Lexicon,
    Morphemes,
    edited,
)
from otsolve.lexicon.discover.sounds import Sounds
from otsolve.model.paradigms import Paradigms
from otsolve.model.project import Urs, Word
from otsolve.model.results.lexicon.ur import LexicalEntry


class Glossary:
    """A gloss for each morpheme. A project knows an affix by its capitals, and a root by its lack.

    A cell with no affix at all has a null suffix.
    """

    def __init__(self, paradigms: Paradigms, lexicon: Lexicon, sounds: Sounds) -> None:
        self._paradigms, self._lexicon, self._spell = paradigms, lexicon, sounds.spell
        self._stems = list(_distinct(_stem(row.meaning) for row in paradigms.rows))
        cells = _distinct(_gloss(cell).upper() or "CELL" for cell in paradigms.cells)
        self._affixes: list[dict[int, str]] = []
        for cell, prefix, suffix in zip(cells, lexicon.prefixes, lexicon.suffixes, strict=True):
            both = {PREFIX: f"{cell}:PREFIX", SUFFIX: f"{cell}:SUFFIX"}
            self._affixes.append(
                both if prefix and suffix else {PREFIX if prefix else SUFFIX: cell}
            )

    def entries(self) -> tuple[LexicalEntry, ...]:
        """The lexicon, with each stem's meaning as the table has it."""
        stems = zip(self._paradigms.rows, self._lexicon.stems, strict=True)
        return (
            *(LexicalEntry(row.meaning, self._spell(stem)) for row, stem in stems),
            *(LexicalEntry(*affix) for affix in self._affix_urs()),
        )

    def urs(self) -> tuple[Urs, ...]:
        """The lexicon, as the project has it."""
        stems = zip(self._stems, map(self._spell, self._lexicon.stems), strict=True)
        return tuple(Urs(gloss, (ur,)) for gloss, ur in (*stems, *self._affix_urs()))

    def word(self, row: int, cell: int, changes: Sequence[Change]) -> Word:
        """A form, divided into morphemes. What is added between two of them goes with the affix."""
        morphemes = self._lexicon.word(self._lexicon.stems[row], cell)
        glosses = sorted({STEM: self._stems[row], **self._affixes[cell]}.items())
        allomorphs = _allomorphs(morphemes, changes)
        form = "-".join(self._spell(allomorphs[part]) for part, _ in glosses)
        return Word("-".join(gloss for _, gloss in glosses), form)

    def _affix_urs(self) -> Iterator[tuple[str, str]]:
        for cell, affixes in enumerate(self._affixes):
            for part, gloss in affixes.items():
                yield gloss, self._spell(self._lexicon.word((), cell)[part])


def _allomorphs(morphemes: Morphemes, changes: Sequence[Change]) -> Morphemes:
    prefix, stem, suffix = morphemes
    starts = 0, len(prefix), len(prefix) + len(stem)
    own: list[list[Change]] = [[], [], []]
    for change in changes:
        part = STEM
        if prefix and change.place + len(change.old) <= starts[STEM]:
            part = PREFIX
        elif suffix and change.place >= starts[SUFFIX]:
            part = SUFFIX
        own[part].append(change._replace(place=change.place - starts[part]))
    return edited(prefix, own[PREFIX]), edited(stem, own[STEM]), edited(suffix, own[SUFFIX])


def _gloss(text: str) -> str:
    """A text with dots between its words, since a hyphen would divide it."""
    return re.sub(r"[^\w\u0300-\u036f]+", ".", text).strip(".")


def _stem(meaning: str) -> str:
    gloss = _gloss(meaning)
    return gloss if gloss != gloss.upper() else f"stem.{gloss}".rstrip(".")


def _distinct(glosses: Iterable[str]) -> Iterator[str]:
    taken = set[str]()
    for gloss in glosses:
        new, number = gloss, 1
        while new in taken:
            new = f"{gloss}.{(number := number + 1)}"
        taken.add(new)
        yield new
