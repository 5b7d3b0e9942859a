"""The factorial typology of a system of tableaux."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.erc import Erc
from otsolve.model.results.typology import Language, Typology
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions, a_priori_ercs
from otsolve.ranking.ercs.fusion import reduce_to_basis
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import require
from otsolve.runtime.stream import Stream
from otsolve.typologies.contender_table import ContenderTable
from otsolve.typologies.contenders import distinct_rows
from otsolve.typologies.evaluation import joined
from otsolve.typologies.survivor_graph import count_languages


def typology(
    tableaux: Tableaux, *, overt: bool = False, basis: bool = False, limit: int | None = None
) -> Stream[Language]:
    """Stream every language that some ranking gives, those with the most rankings first.

    With ``overt``, languages that differ only in hidden structure count as one. With ``basis``,
    each comes with its skeletal basis.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(
    ...     ["Onset", "Max", "Dep"], {"a": {"a": [1, 0, 0], "ʔa": [0, 0, 1]}})
    >>> [(language.winners, language.count) for language in typology(tableaux)]
    [(('a',), 3), (('ʔa',), 3)]
    """
    require(not (overt and basis), "basis", "off for overt languages, which are unions of ERC sets")
    languages = _overt(tableaux) if overt else _full(tableaux, basis)
    return Stream.of(languages, limit, Typology.over(tableaux))


def factorial_typology(tableaux: Tableaux) -> tuple[ContenderTable, Ints, list[int]]:
    """The arena, each language's winning profiles in it, and each language's count."""
    arena = ContenderTable(tableaux, range(len(tableaux)))
    given = Placement(Conditions.of(a_priori_ercs(tableaux.constraints), len(tableaux.constraints)))
    profiles, counts = count_languages(arena, given, RankingCounter(given))
    by_winners = np.lexsort(profiles.T[::-1]).tolist()
    order = sorted(by_winners, key=counts.__getitem__, reverse=True)
    return arena, profiles[order], [counts[language] for language in order]


def _full(tableaux: Tableaux, basis: bool) -> Iterator[Language]:
    arena, profiles, counts = factorial_typology(tableaux)
    tied = arena.candidates
    labels = np.array([joined(map(tableaux.label, some)) for some in tied], object)
    firsts = np.array([some[0] for some in tied])
    no_ties = all(len(some) == 1 for some in tied)
    for row, count in zip(profiles, counts, strict=True):
        won = firsts[row].tolist() if no_ties else _candidates(arena, row.tolist())
        ercs = _basis(tableaux, firsts[row], firsts) if basis else ()
        yield Language(tuple(labels[row].tolist()), tuple(won), count, ercs)


def _overt(tableaux: Tableaux) -> Iterator[Language]:
    arena, profiles, counts = factorial_typology(tableaux)
    sounds: dict[tuple[int, ...], int] = {}
    heard = [tuple(np.unique(tableaux.forms.of[tied]).tolist()) for tied in arena.candidates]
    sound_of = np.array([sounds.setdefault(forms, len(sounds)) for forms in heard])
    labels = [joined(tableaux.outputs[c] for c in tableaux.forms.first[[*f]]) for f in sounds]
    groups: dict[int, list[int]] = {}
    for language, group in enumerate(distinct_rows(sound_of[profiles])[1].tolist()):
        groups.setdefault(group, []).append(language)
    sized = [(sum(counts[language] for language in some), some) for some in groups.values()]
    for count, some in sorted(sized, key=lambda item: -item[0]):
        winners = tuple(labels[sound] for sound in sound_of[profiles[some[0]]].tolist())
        yield Language(
            winners, tuple(_candidates(arena, np.unique(profiles[some]).tolist())), count
        )


def _candidates(arena: ContenderTable, profiles: Sequence[int]) -> list[int]:
    return sorted(chain.from_iterable(map(arena.candidates.__getitem__, profiles)))


def _basis(tableaux: Tableaux, winners: Ints, contenders: Ints) -> tuple[Erc, ...]:
    against = winners[tableaux.tableau_of[contenders]]
    table = ErcTable.comparing(tableaux.dense[against], tableaux.dense[contenders])
    table = table.plus(a_priori_ercs(tableaux.constraints))
    return tuple(erc for erc, _ in reduce_to_basis(table, table.demanding, "skeletal"))
