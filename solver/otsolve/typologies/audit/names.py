"""Matching typed constraints with declared ones, whose names are seldom spelled just alike."""

import re
from collections.abc import Callable
from unicodedata import normalize

from otsolve.model.constraints import Constraints
from otsolve.model.project import Phonology


def _without(signs: str) -> Callable[[str], str]:
    return lambda name: re.sub(signs, "", normalize("NFKC", name).casefold())


_SPELLINGS: tuple[Callable[[str], str], ...] = (
    lambda name: normalize("NFC", name),
    _without(r"\s"),
    _without(r"(?<=\w)[-_.]io\b|(?<=\w)[-_.](?=\w)|[\s,()\[\]]"),
)
"""From the strictest to the loosest. The sign of a feature's value always counts."""


def matched_columns(typed: Constraints, phonology: Phonology) -> dict[int, int]:
    """The declared column of each typed one that has one and only one, with none used twice.

    A typed name or abbreviation may match a declared name or, failing that, a definition.
    """
    definitions = [
        *(constraint.pattern for constraint in phonology.markedness),
        *(constraint.definition for constraint in phonology.faithfulness),
    ]
    matched: dict[int, int] = {}
    for declared in phonology.constraints.names, definitions:
        for spelling in _SPELLINGS:
            for names in typed.names, typed.abbreviations:
                free: dict[str, list[int]] = {}
                for column in sorted({*range(len(declared))} - {*matched.values()}):
                    free.setdefault(spelling(declared[column]), []).append(column)
                for column, name in enumerate(names):
                    if column not in matched and len(free.get(spelling(name), ())) == 1:
                        [matched[column]] = free.pop(spelling(name))
    return dict(sorted(matched.items()))
