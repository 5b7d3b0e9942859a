"""A typology as the product of its independent parts.

Tableaux whose contenders each constraint orders alike always agree, so one stands for all. Tableaux
that no constraint or a priori ranking links are independent: the languages of the whole are all the
combinations of those of the parts, and their shares of the rankings multiply.
"""

from math import prod

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.model.bits import ColumnSet, pack
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.runtime.limits import enforce
from otsolve.typologies.contender_table import ContenderTable, alike
from otsolve.typologies.language_counts import count_languages
from otsolve.typologies.survivor_graph import SurvivorGraph


def languages_by_parts(table: ContenderTable) -> tuple[Ints, list[int]]:
    """Each language's winning profiles, and its number of rankings."""
    given = Placement(Conditions.of(table.a_priori, table.size))
    counter = RankingCounter(given)
    first, same = alike(table.levels, table.starts)
    parts, found = _independent(table, first), []
    for part in parts:
        own = table.select(part)
        profiles, counts = count_languages(SurvivorGraph(own, range(len(part))), given, counter)
        found.append((profiles - own.starts[:-1], counts))
        size = prod(len(counts) for _, counts in found)
        enforce("states", size, "the number of languages", "use fewer inputs")
    enforce("cells", size * len(same), "the table of languages")

    winners = np.empty((size, len(first)), np.int64)
    total, run = sum(found[0][1]), size
    products = [total]
    for part, (profiles, counts) in zip(parts, found, strict=True):
        run //= len(counts)
        winners[:, same[part]] = profiles[np.arange(size) // run % len(counts)]
        products = [before * count // total for before in products for count in counts]
    return winners[:, same] + table.starts[:-1], products


def _independent(table: ContenderTable, tableaux: Ints) -> list[Ints]:
    """Some tableaux, in as many parts as share no constraint and no a priori ranking."""
    deciding = pack(np.maximum.reduceat(table.levels, table.starts[:-1])[tableaux] > 0)
    linked: list[ColumnSet] = []
    for columns in {*deciding, *(erc.w | erc.l for erc in table.a_priori)} - {0}:
        touched = sum(some for some in linked if some & columns)
        linked = [*(some for some in linked if not some & columns), touched | columns]
    parts: dict[ColumnSet, list[int]] = {}
    for tableau, columns in zip(tableaux.tolist(), deciding, strict=True):
        parts.setdefault(next((some for some in linked if some & columns), 0), []).append(tableau)
    return [np.array(part) for part in parts.values()]
