"""A total order of constraints."""

import re
from typing import Self

from otsolve.runtime.errors import InputError

OUTRANKS = re.compile(">>(?!>)|[≫»]")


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
        names = [name.strip() for name in OUTRANKS.split(text)]
        if not all(names):
            raise InputError(f'"{text}" is not a ranking (write it as "Onset >> Max >> Dep")')
        return cls(names)

    def __str__(self) -> str:
        return " >> ".join(self)
