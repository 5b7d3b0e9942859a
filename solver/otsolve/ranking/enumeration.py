"""Listing the rankings that fit, each once and in constant memory.

The search fixes the highest of the constraints that still matter, and asks the engine whether a
ranking begins that way. It never enters a dead end and adds no blocking clauses. When nothing
matters any more, the constraints that fell free on the way are slotted in wherever they may go,
so one model stands for a whole family of rankings.
"""

from collections.abc import Callable, Iterator, Sequence

from otsolve.model.erc import ErcSet
from otsolve.model.errors import require_choice
from otsolve.model.ranking import Ranking
from otsolve.model.stream import Stream
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.bits import members
from otsolve.ranking.consistency import survey
from otsolve.ranking.engine import Assumption, Engine, EngineName, engine_for
from otsolve.ranking.evidence import Evidence
from otsolve.ranking.placement import Placement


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
    _, varying = survey(data)
    return Stream.of(_rankings(Evidence.of(data, varying), chosen, engine), limit)


def _rankings(evidence: Evidence, chosen: int, name: EngineName) -> Iterator[Ranking]:
    names = evidence.data.constraints.names
    with engine_for(evidence.conditions, name) as engine:
        if (witness := engine.solve()) is None:
            return
        if chosen:
            paths = _paths(engine, witness, chosen, lambda s: s, lambda s, c: s ^ 1 << c)
        else:
            placement = Placement(evidence.conditions)

            def bound(live: int) -> int:
                return sum(1 << column for column in placement.bound(live))

            paths = _paths(engine, witness, placement.start, bound, placement.on_top)
        for path in paths:
            yield from _family(path, chosen or (1 << len(names)) - 1, names)


def _paths(
    engine: Engine,
    witness: list[int],
    start: int,
    bound: Callable[[int], int],
    on_top: Callable[[int, int], int | None],
) -> Iterator[list[Assumption]]:
    """Every feasible way of choosing, state after state, the highest of the ``bound`` columns."""
    stack: list[tuple[int, list[Assumption], list[int] | None]] = [(start, [], witness)]
    while stack:
        state, path, known = stack.pop()
        if (order := known or engine.solve(path)) is None:
            continue
        if not (columns := bound(state)):
            yield path
            continue
        # The model in hand answers for its own branch, which goes on the stack last.
        contest = [column for column in order if columns >> column & 1]
        for column in reversed(contest):
            if (following := on_top(state, column)) is not None:
                step = column, columns ^ 1 << column
                stack.append((following, [*path, step], order if column == contest[0] else None))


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
