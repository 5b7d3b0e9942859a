"""What is asked of the solver: which words conflict, what is possible, and what is best."""

from collections.abc import Sequence
from itertools import product

from otsolve.lexicon.solve.problem import Datum
from otsolve.lexicon.solve.search import UrSearch
from otsolve.runtime.progress import report


def minimal_conflict(search: UrSearch) -> list[Datum]:
    """Data that have no solution, though any fewer do. The search has just failed on them all.

    Each datum of the solver's core is dropped in turn, and stays out if the rest still conflict.
    """
    core = search.core()
    for literal in sorted(core, reverse=True):
        if literal in core and not search.solve(sorted(core - {literal})):
            core = search.core()
    return [datum for datum, literal in search.wins.items() if literal in core]


def require_where_possible(search: UrSearch, literals: Sequence[int]) -> None:
    """Require each literal that has a solution along with those required before it."""
    if search.solve(literals):
        search.require(literals)
    elif len(literals) > 1:
        require_where_possible(search, literals[: len(literals) // 2])
        require_where_possible(search, literals[len(literals) // 2 :])


def possible_values(search: UrSearch) -> list[set[int]]:
    """For each slot, the numbers of the values that it has in some solution."""
    possible = [{choice} for choice in search.choices]
    for slot, literals in enumerate(search.values):
        found, failed = possible[slot], set[int]()
        for value in range(len(literals)):
            if value not in found and value not in failed:
                former = search.choices[slot]
                failed |= search.swap(slot, value)
                found.add(search.choices[slot])
                search.choices[slot] = former
        while len(found) < len(literals) and search.solve([-literals[n] for n in found]):
            for values, choice in zip(possible, search.choices, strict=True):
                values.add(choice)
        search.require(-literal for n, literal in enumerate(literals) if n not in found)
        report("segments", slot + 1, len(possible))
    return possible


def require_restrictiveness(search: UrSearch) -> None:
    """Keep only the rankings with the greatest r-measure (Prince and Tesar 2004).

    That is the number of pairs with markedness above faithfulness. It is taken for general
    faithfulness first, since a special case of it allows fewer contrasts at the same height.
    Then the special cases go above the general constraints, wherever they still can.
    """
    general, special = search.problem.candidates.faithfulness()
    marked = [column for column in range(len(search.order)) if column not in general + special]
    for lower, higher in (general, marked), (special, marked), (general, special):
        _require_fewest(search, list(product(lower, higher)))


def require_plainest_lexicon(search: UrSearch, possible: Sequence[set[int]]) -> None:
    """Give each slot in turn the first of its values that is left to it."""
    for slot, literals in enumerate(search.values):
        for value in sorted(possible[slot]):
            is_met = value == search.choices[slot] or not search.swap(slot, value)
            if is_met or search.solve([literals[value]]):
                search.require([literals[value]])
                break


def _require_fewest(search: UrSearch, pairs: list[tuple[int, int]]) -> None:
    """Keep only the rankings in which the fewest of these columns outrank their partners."""

    def count() -> int:
        return sum(search.order.index(high) < search.order.index(low) for high, low in pairs)

    if pairs:
        more_than = search.more_than([search.ranking.above[a][b] for a, b in pairs], count())
        while count() and search.solve([-more_than[count() - 1]]):
            pass
        search.require(-literal for literal in more_than[count() :])
