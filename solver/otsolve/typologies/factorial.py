"""The factorial typology of a system of tableaux."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from otsolve.model.arrays import Ints, distinct_rows
from otsolve.model.project import Project
from otsolve.model.results.typology import Language, Typology
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.runtime.errors import require
from otsolve.runtime.stream import Stream
from otsolve.typologies.contender_table import ContenderTable
from otsolve.typologies.declared import contender_tableaux
from otsolve.typologies.evaluation import joined
from otsolve.typologies.language_counts import count_languages
from otsolve.typologies.survivor_graph import SurvivorGraph


def typology(
    tableaux: Tableaux | Project,
    *,
    overt: bool = False,
    basis: bool = False,
    limit: int | None = None,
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
    tableaux = contender_tableaux(tableaux)
    require(not (overt and basis), "basis", "off for overt languages, which are unions of ERC sets")
    languages = _overt(tableaux) if overt else _full(tableaux, basis)
    return Stream.of(languages, limit, Typology.over(tableaux))


def factorial_typology(tableaux: Tableaux) -> tuple[ContenderTable, Ints, list[int]]:
    """The contenders, each language's winning profiles among them, and each language's count."""
    table = ContenderTable(tableaux)
    given = Placement(Conditions.of(table.a_priori, table.size))
    graph = SurvivorGraph(table, range(len(tableaux)))
    profiles, counts = count_languages(graph, given, RankingCounter(given))
    by_winners = np.lexsort(profiles.T[::-1]).tolist()
    order = sorted(by_winners, key=counts.__getitem__, reverse=True)
    return table, profiles[order], [counts[language] for language in order]


def _full(tableaux: Tableaux, basis: bool) -> Iterator[Language]:
    table, profiles, counts = factorial_typology(tableaux)
    tied = table.candidates
    labels = np.array([joined(map(tableaux.label, some)) for some in tied], object)
    firsts = np.array([some[0] for some in tied])
    no_ties = all(len(some) == 1 for some in tied)
    for row, count in zip(profiles, counts, strict=True):
        won = firsts[row].tolist() if no_ties else _candidates(table, row.tolist())
        ercs = table.basis(row) if basis else ()
        yield Language(tuple(labels[row].tolist()), tuple(won), count, ercs)


def _overt(tableaux: Tableaux) -> Iterator[Language]:
    table, profiles, counts = factorial_typology(tableaux)
    # Profiles with the same overt forms sound alike, and so share a number.
    numbers: dict[tuple[int, ...], int] = {}
    heard = [tuple(np.unique(tableaux.forms.of[tied]).tolist()) for tied in table.candidates]
    overt = np.array([numbers.setdefault(forms, len(numbers)) for forms in heard])[profiles]
    labels = [joined(tableaux.outputs[c] for c in tableaux.forms.first[[*f]]) for f in numbers]
    groups: dict[int, list[int]] = {}
    for language, group in enumerate(distinct_rows(overt)[1].tolist()):
        groups.setdefault(group, []).append(language)
    sized = [(sum(counts[language] for language in some), some) for some in groups.values()]
    for count, some in sorted(sized, key=lambda item: -item[0]):
        winners = tuple(labels[number] for number in overt[some[0]].tolist())
        candidates = _candidates(table, np.unique(profiles[some]).tolist())
        yield Language(winners, tuple(candidates), count)


def _candidates(table: ContenderTable, profiles: Sequence[int]) -> list[int]:
    return sorted(chain.from_iterable(map(table.candidates.__getitem__, profiles)))
