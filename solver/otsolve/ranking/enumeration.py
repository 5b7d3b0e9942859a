"""Listing the rankings that fit, each once and in constant memory.

The search fixes the highest of the constraints that still matter, and asks the engine whether a
ranking begins that way. It never enters a dead end and adds no blocking clauses. When nothing
matters any more, the constraints that fell free on the way are slotted in wherever they may go,
so one model stands for a whole family of rankings.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from otsolve.model.bits import members
from otsolve.model.erc import ErcSet
from otsolve.model.ranking import Ranking
from otsolve.model.results.ranking import Rankings
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import observed_forms
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.engines.contract import Assumption, Engine
from otsolve.ranking.engines.selection import EngineName, engine_for
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.runtime.errors import require_choice
from otsolve.runtime.stream import Stream

Branches = tuple[int, dict[int, int]]
"""The columns that matter in a state, and the next state for each that may be their highest."""


def rankings(
    data: Tableaux | ErcSet,
    *,
    limit: int | None = None,
    onto: Sequence[str] = (),
    engine: EngineName = "sat",
) -> Stream[Ranking]:
    """Stream the rankings that fit, or the orders that they give to the constraints ``onto``.

    >>> from otsolve import ErcSet
    >>> sorted(map(str, rankings(ErcSet.parse("WLL"))))
    ['C1 >> C2 >> C3', 'C1 >> C3 >> C2']
    """
    require_choice(engine, EngineName, "engine")
    chosen = sum(1 << column for column in data.constraints.columns(onto, "onto"))
    _, varying = observed_forms(data)
    return Stream.of(_rankings(Evidence.of(data, varying), chosen, engine), limit, Rankings)


def _rankings(evidence: Evidence, chosen: int, name: EngineName) -> Iterator[Ranking]:
    names = evidence.data.constraints.names
    with engine_for(evidence.conditions, name) as engine:
        if (witness := engine.solve()) is None:
            return
        if chosen:
            paths = _paths(engine, witness, chosen, _any_of_the_rest)
        else:
            placement = Placement(evidence.conditions)
            paths = _paths(engine, witness, placement.start, partial(_any_that_fits, placement))
        for path in paths:
            yield from _family(path, chosen or (1 << len(names)) - 1, names)


def _any_of_the_rest(columns: int) -> Branches:
    return columns, {column: columns ^ 1 << column for column in members(columns)}


def _any_that_fits(placement: Placement, live: int) -> Branches:
    marked = placement.marked(live)
    return sum(1 << column for column in marked), placement.tops(live, marked)


def _paths(
    engine: Engine, witness: list[int], start: int, branches: Callable[[int], Branches]
) -> Iterator[list[Assumption]]:
    """Every feasible way of choosing, state after state, the highest column that matters."""
    stack: list[tuple[int, list[Assumption], list[int] | None]] = [(start, [], witness)]
    while stack:
        state, path, known = stack.pop()
        if (order := known or engine.solve(path)) is None:
            continue
        columns, following = branches(state)
        if not columns:
            yield path
        # The model in hand answers for its own branch, which goes on the stack last.
        tops = [column for column in reversed(order) if column in following]
        for column in tops:
            step = column, columns ^ 1 << column
            stack.append((following[column], [*path, step], order if column == tops[-1] else None))


def _family(path: list[Assumption], columns: int, names: Sequence[str]) -> Iterator[Ranking]:
    """The orders of ``columns`` that follow a path, built by insertion from the bottom up."""
    steps: list[tuple[tuple[str], bool]] = []
    placed = 0
    for high, lower in reversed(path):
        steps += [((names[column],), True) for column in members(lower & ~placed)]
        steps.append(((names[high],), False))
        placed = lower | 1 << high
    steps += [((names[column],), True) for column in members(columns & ~placed)]

    stack: list[tuple[str, ...]] = [()]
    while stack:
        below = stack.pop()
        name, anywhere = steps[len(below)]
        grown = [below[:i] + name + below[i:] for i in range(len(below) * anywhere + 1)]
        if len(below) + 1 == len(steps):
            yield from map(Ranking, grown)
        else:
            stack += grown
