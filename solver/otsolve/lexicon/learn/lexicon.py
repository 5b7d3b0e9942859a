"""Morphemes with their URs and UR constraints (Jesney, Pater and Staubs 2009, section 1).

Each UR has a constraint that is violated whenever another is chosen. A word's candidates are those
of every combination of its morphemes' URs, so the URs are hidden structure. The constraint of a UR
with no rival is never violated, but its name is what records that UR in a saved grammar.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, product
from math import prod
from typing import Self

from otsolve.lexicon.learn.language import LearningData
from otsolve.model.constraints import Constraints
from otsolve.model.project import split_morphemes
from otsolve.phonology.inventory import Form, Input
from otsolve.runtime.errors import naming
from otsolve.runtime.limits import enforce

_UR_CONSTRAINT = re.compile("(.+?) → /(.+)/")
_CELLS_AN_INPUT = 1000
"""About what the least lattice takes up."""


class UrLexicon:
    """The URs of a language's morphemes. By default those are their allomorphs.

    Attributes:
        urs: For each meaning, in order of appearance, the column of each UR's constraint.
        constraints: The project's, then one for each UR. Those count as markedness.
        own: How many are the project's.
    """

    def __init__(
        self, language: LearningData, urs: Mapping[str, Sequence[Form]] | None = None
    ) -> None:
        self.language, own = language, language.gen.constraints
        names, self.own = list(own.names), len(own)
        self.urs: dict[str, dict[Form, int]] = {}
        for meaning in language.allomorphs:
            forms = (urs or {}).get(meaning) or language.listed(meaning)
            self.urs[meaning] = {form: len(names) + n for n, form in enumerate(forms)}
            names += (f"{meaning} → /{language.gen.spell(form)}/" for form in forms)
        faithfulness = tuple(compress(own, own.faithful("learning URs")))
        self.constraints: Constraints = replace(
            own,
            names=tuple(names),
            abbreviations=own.abbreviations and (*own.abbreviations, *names[len(own) :]),
            markedness=tuple(name for name in names if name not in faithfulness),
            faithfulness=faithfulness,
        )

    @classmethod
    def named_in(cls, language: LearningData, weights: Mapping[str, float]) -> Self:
        """The lexicon whose UR constraints have these weights."""
        urs: dict[str, dict[Form, None]] = {}
        for name in weights:
            meaning, spelled = ur_in(name)
            if meaning in language.allomorphs and name not in language.gen.constraints.names:
                known = {language.gen.spell(form): form for form in language.listed(meaning)}
                with naming(f'the grammar, "{name}"', "weights"):
                    form = known.get(spelled) or language.gen.read(split_morphemes(spelled))[0]
                urs.setdefault(meaning, {})[form] = None
        return cls(language, {meaning: list(forms) for meaning, forms in urs.items()})

    @property
    def singles(self) -> dict[str, Form]:
        """The morphemes that have one UR."""
        return {meaning: next(iter(urs)) for meaning, urs in self.urs.items() if len(urs) == 1}

    def inputs(self, meanings: Sequence[str]) -> Iterator[tuple[Input, list[int]]]:
        """Each combination of a word's URs, and the column of each UR that it passes over."""
        entries = [self.urs[meaning] for meaning in meanings]
        for urs in product(*entries):
            pairs = zip(entries, urs, strict=True)
            yield urs, [c for entry, ur in pairs for form, c in entry.items() if form != ur]

    def enforce_inputs(self) -> None:
        """Refuse words that have too many combinations of URs."""
        words = self.language.words.values()
        enforce_inputs({w.label: prod(len(self.urs[m]) for m in w.meanings) for w in words})


def ur_in(constraint: str) -> tuple[str, str]:
    """The meaning and the UR in the name of a UR constraint. They are blank for any other.

    >>> ur_in("bush → /mad/"), ur_in("Max")
    (('bush', 'mad'), ('', ''))
    """
    match = _UR_CONSTRAINT.fullmatch(constraint)
    return (match[1], match[2]) if match else ("", "")


def enforce_inputs(counts: Mapping[str, int]) -> None:
    """Refuse words that have so many inputs, each of which needs a lattice."""
    total, worst = sum(counts.values()), max(counts, key=counts.__getitem__)
    what = f'a set of {total:,} inputs ({counts[worst]:,} for "{worst}" alone)'
    enforce("cells", _CELLS_AN_INPUT * total, what, "list fewer URs under [urs]")
