"""A total order of constraints, and the reading of rankings and lists of names as people type them.

A name may itself hold commas, braces or ``>>``. One that is known is always taken whole, and the
longest goes first. In any other, a comma between brackets parts nothing.
"""

import re
from collections.abc import Collection
from typing import Self
from unicodedata import normalize

from otsolve.runtime.errors import InputError

OUTRANKS = re.compile(">>(?!>)|[≫»]")
_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]*\]|\{[^{}]*\}"
_PUNCTUATION = re.compile(r"[,;>≫»(\[{]")


class Ranking(tuple[str, ...]):
    """Constraint names, highest first.

    >>> ranking = Ranking.parse("Onset >> Max ≫ Dep")
    >>> ranking[0], str(ranking)
    ('Onset', 'Onset >> Max >> Dep')
    """

    __slots__ = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read names joined by ``>>``, ``≫`` or ``»``."""
        names = _split(text, OUTRANKS.pattern, ())
        if not all(names):
            raise _no_ranking(text, "")
        return cls(names)

    def __str__(self) -> str:
        return " >> ".join(self)


def parse_strata(text: str, known: Collection[str] = (), field: str = "") -> list[list[str]]:
    """The names in each stratum of a typed ranking, highest first.

    >>> parse_strata("Onset, *{p,t} >> {Max, Dep}")
    [['Onset', '*{p,t}'], ['Max', 'Dep']]
    """
    if text in known:
        return [[text]]
    steps = _split(normalize("NFC", text), OUTRANKS.pattern, known)
    strata = [parse_names(step, known) for step in steps]
    if not all(strata):
        raise _no_ranking(text, field)
    return strata


def parse_chains(text: str, known: Collection[str] = ()) -> list[str]:
    """The pieces of a typed partial order, some of which may be empty.

    >>> parse_chains("A >> B; Ident(x;y) >> C;")
    ['A >> B', 'Ident(x;y) >> C', '']
    """
    return _split(normalize("NFC", text), ";", known, _BRACKETED)


def parse_names(text: str, known: Collection[str] = ()) -> list[str]:
    """The names in a typed list, with or without braces around it. ``known`` is in NFC.

    >>> parse_names("Max, Ident(back,round),A,B", known=["A,B"])
    ['Max', 'Ident(back,round)', 'A,B']
    """
    text = normalize("NFC", text).strip()
    if text in known:
        return [text]
    names = _split(text, ",", known, _BRACKETED)
    if text.startswith("{") and text.endswith("}") and names[0] not in known:
        names = _split(text[1:-1], ",", known, _BRACKETED)
    return [name for name in names if name]


def _split(text: str, separator: str, known: Collection[str], *unbroken: str) -> list[str]:
    """Split at each separator that is neither in a known name nor in a match of ``unbroken``."""
    awkward = [name for name in known if _PUNCTUATION.search(name) and name in text]
    whole_names = [
        rf"(?<![^\s,;{{>≫»]){re.escape(name)}(?=\s*(?:[,;}}>≫»]|$))"
        for name in sorted(awkward, key=len, reverse=True)
    ]
    pieces, start = [], 0
    for match in re.finditer("|".join([*whole_names, *unbroken, f"({separator})"]), text):
        if match[1]:
            pieces.append(text[start : match.start()].strip())
            start = match.end()
    return [*pieces, text[start:].strip()]


def _no_ranking(text: str, field: str) -> InputError:
    return InputError(f'"{text}" is not a ranking (write it as "Onset >> Max >> Dep")', field)
