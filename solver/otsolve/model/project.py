"""A lexicon to be learned: segmented words, and the phonology that supplies their candidates.

Classes, patterns and forms are text in the notation of docs/projects.md.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require

NULL = "∅"
_NULLS = {NULL, "Ø", "⌀", "0"}
_BOUNDARY = re.compile("[-+=‐‑–]")


def split_morphemes(text: str) -> tuple[str, ...]:
    """The morphemes of a form or of its gloss. A null allomorph is the empty string.

    >>> split_morphemes("/mat + ∅-a/")
    ('mat', '', 'a')
    """
    pieces = (piece.strip().strip("/[]") for piece in _BOUNDARY.split(normalize("NFC", text)))
    return tuple("" if piece in _NULLS else piece for piece in pieces)


def split_meanings(text: str) -> tuple[str, ...]:
    """The meanings in a gloss such as ``bush-PL``."""
    return tuple(piece.strip() for piece in _BOUNDARY.split(normalize("NFC", text)))


@dataclass(frozen=True, slots=True)
class Word:
    """One pronunciation of a word. Words with the same meaning are variants of one another.

    Attributes:
        meaning: A gloss for each morpheme, such as ``bush-PL``.
        form: The pronunciation, divided in the same way, such as ``mad-a``.
        frequency: A count or a proportion.
        row: The file row, or 0.
    """

    meaning: str
    form: str
    frequency: float = 1.0
    row: int = field(default=0, compare=False, repr=False)

    def __post_init__(self) -> None:
        meanings, morphemes = split_meanings(self.meaning), split_morphemes(self.form)
        if not all(meanings):
            cause = "a meaning is blank (give each morpheme one, as in bush-PL)"
        elif not self.form.strip():
            cause = f"the form is blank (write {NULL} for silence)"
        elif len(meanings) != len(morphemes):
            cause = (
                f"the meaning has {len(meanings)} part{'s' * (len(meanings) > 1)} and the form "
                f'"{self.form}" has {len(morphemes)} (divide both with hyphens, write {NULL} for a '
                "silent morpheme, and join the words of one meaning with dots)"
            )
        elif not 0 <= self.frequency < math.inf:
            cause = f"{self.frequency:g} is not a frequency (use zero or more)"
        else:
            return
        raise InputError(f"{self}: {cause}", "words")

    def __str__(self) -> str:
        return f'{f"row {self.row}, " if self.row else ""}word "{self.meaning}"'


@dataclass(frozen=True)
class Segment:
    """A symbol of any length, and the value of each feature, such as ``+`` or ``labial``.

    A feature that is left out is ``-`` if other segments only have it as ``+``, and else ``0``.
    """

    symbol: str
    features: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Changes:
    """How a candidate may differ from its input.

    Attributes:
        features: Each feature that may change, with the class within which it does. A blank is
            every segment that has a value for it.
        delete: The class of segments that may be deleted, if any.
        insert: The segments that may be inserted, one between any two others.
        at_most: The most segments that one candidate changes, deletes or inserts.
        exactly_one: A class, such as ``[+stress]``, that every candidate has once.
    """

    features: Mapping[str, str] = field(default_factory=dict)
    delete: str = ""
    insert: str = ""
    at_most: int | None = None
    exactly_one: str = ""

    def __post_init__(self) -> None:
        require(self.at_most is None or self.at_most >= 0, "at_most", "zero or more")


@dataclass(frozen=True)
class Markedness:
    """A violation for each match of ``pattern``, among the segments of ``tier`` if one is given."""

    name: str
    pattern: str
    tier: str = ""


@dataclass(frozen=True)
class Faithfulness:
    """A constraint defined as, say, ``Ident(voice)``, ``Max(V)`` or ``Dep / _ #``."""

    name: str
    definition: str


@dataclass(frozen=True)
class Phonology:
    """What candidates are made of, and the constraints that judge them.

    Attributes:
        marks: Features written beside a segment, each shown on the class that bears it, as in
            ``{"stress": "ˈV", "long": "Vː"}``.
        classes: Names for sets of segments.
    """

    segments: tuple[Segment, ...]
    changes: Changes = field(default_factory=Changes)
    markedness: tuple[Markedness, ...] = ()
    faithfulness: tuple[Faithfulness, ...] = ()
    marks: Mapping[str, str] = field(default_factory=dict)
    classes: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require(self.segments, "segments", "a list of at least one segment")
        require(self.markedness or self.faithfulness, "markedness", "at least one constraint")


@dataclass(frozen=True)
class Urs:
    """The URs of a morpheme, to be used in place of its observed allomorphs."""

    meaning: str
    forms: tuple[str, ...]

    def __post_init__(self) -> None:
        require(self.forms, "urs", f'at least one form for "{self.meaning}" ({NULL} is silence)')


@dataclass(frozen=True)
class Project:
    """Words, with a ``phonology`` that generates candidates or ``tableaux`` that list them.

    The input of a listed tableau is a sequence of URs, such as ``mad+a``.
    """

    words: tuple[Word, ...]
    phonology: Phonology | None = None
    tableaux: Tableaux | None = None
    urs: tuple[Urs, ...] = ()

    def __post_init__(self) -> None:
        heard = any(word.frequency for word in self.words)
        require(heard, "words", "a list of at least one word with a frequency above zero")
        if (self.phonology is None) == (self.tableaux is None):
            raise InputError(
                "a project has either segments or listed tableaux (give one of the two)",
                "phonology",
            )
