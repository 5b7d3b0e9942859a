"""T-orders (Anttila and Andrus 2006): the implicational universals of a typology."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.bits import lowest, pack
from otsolve.model.project import Project
from otsolve.model.results.typology import Implication, TOrder
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.limits import limits
from otsolve.typologies.declared import contender_tableaux
from otsolve.typologies.factorial import FactorialTypology


def t_order(tableaux: Tableaux | Project, *, overt: bool = False) -> TOrder:
    """For each mapping that some language has, the mappings that come with it in all of them.

    A mapping pairs an input with a candidate or, with ``overt``, with an overt form.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(["*Coda", "*CC", "Max"], {
    ...     "at": {"at": [1, 0, 0], "a": [0, 0, 1]},
    ...     "ast": {"ast": [1, 1, 0], "a": [0, 0, 2]}})
    >>> order = t_order(tableaux).mappings
    >>> [(m.output, order[i].output) for m in order for i in m.implies]
    [('a', 'a'), ('ast', 'at')]
    """
    tableaux = contender_tableaux(tableaux)
    found = FactorialTypology(tableaux)
    return implications(tableaux, found.table.candidates, found.profiles, overt)


def implications(
    tableaux: Tableaux, tied: Sequence[Sequence[int]], profiles: Ints, overt: bool
) -> TOrder:
    """The T-order of some languages' winning ``profiles``, each a set of ``tied`` candidates."""
    languages_of = _languages_of_mappings(tableaux, tied, profiles, overt)
    mappings = sorted(languages_of)
    groups: dict[int, list[int]] = {}  # the positions of the mappings that some languages have
    for position, mapping in enumerate(mappings):
        groups.setdefault(languages_of[mapping], []).append(position)
    implied, size = _supersets(list(groups)), 0
    for languages, group in groups.items():
        size += len(group) * (sum(len(groups[other]) for other in implied[languages]) - 1)
    if abridged := size > limits().results:
        groups = {languages: group[:1] for languages, group in groups.items()}
    following = {
        languages: sorted(chain.from_iterable(map(groups.__getitem__, implied[languages])))
        for languages in groups
    }

    def implication(position: int, mapping: int) -> Implication:
        languages = languages_of[mapping]
        first = groups[languages][0]
        others = () if abridged and position != first else following[languages]
        return Implication(
            tableaux.inputs[tableaux.tableau_of[mapping]],
            tableaux.outputs[mapping] if overt else tableaux.label(mapping),
            languages.bit_count(),
            tuple(other for other in others if other != position),
            first,
        )

    return TOrder(len(profiles), tuple(map(implication, count(), mappings)), abridged)


def _languages_of_mappings(
    tableaux: Tableaux, tied: Sequence[Sequence[int]], profiles: Ints, overt: bool
) -> dict[int, int]:
    """For each mapping, by its first candidate, a bit for each language that has it."""
    key = (
        tableaux.forms.first[tableaux.forms.of].tolist() if overt else range(len(tableaux.outputs))
    )
    languages_of: dict[int, int] = {}
    for winners in profiles.T:
        own = np.unique(winners)
        for profile, languages in zip(own.tolist(), pack(winners == own[:, None]), strict=True):
            for candidate in tied[profile]:
                languages_of[key[candidate]] = languages_of.get(key[candidate], 0) | languages
    return languages_of


def _supersets(sets: Sequence[int]) -> dict[int, list[int]]:
    """For each set of languages, the sets that include it, which must have its first language."""
    having = {
        first: [some for some in sets if some >> first & 1] for first in set(map(lowest, sets))
    }
    return {own: [some for some in having[lowest(own)] if own & some == own] for own in sets}
