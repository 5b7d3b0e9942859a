"""Listing the rankings that fit, each once, in memory that does not grow with the list.

The search fixes the highest of the constraints that still matter, and asks the engine whether a
ranking begins that way. It never enters a dead end and adds no blocking clauses. When nothing
matters any more, its assumptions are a partial order whose linear extensions all fit, so one model
stands for many rankings.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from otsolve.model.bits import ColumnSet, RowSet, members
from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.ranking import Ranking
from otsolve.model.results.ranking import EngineName, Rankings
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import nothing_observed, observed_forms, with_losers
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.engines.contract import Assumption, Engine
from otsolve.ranking.engines.selection import choose_engine, load_engine
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.runtime.stream import Stream

State = TypeVar("State")
"""What a search has left to decide: rows, or else the columns that it is to order."""


def rankings(
    data: Tableaux | ErcSet | Project,
    *,
    limit: int | None = None,
    onto: Sequence[str] = (),
    engine: EngineName = "auto",
) -> Stream[Ranking]:
    """Stream the rankings that fit, or the orders that they give to the constraints ``onto``.

    A named ``engine`` is obeyed or refused. The stream's ``engine`` is the one that runs.

    >>> from otsolve import ErcSet
    >>> sorted(map(str, rankings(ErcSet.parse("WLL"))))
    ['C1 >> C2 >> C3', 'C1 >> C3 >> C2']
    """
    data = with_losers(data)
    constraints = data.constraints
    wanted = constraints.ranking(sorted(constraints.columns(onto, "onto"))) or constraints.names
    _, varying = observed_forms(data)
    conditions, columns = Evidence.of(data, varying).conditions.narrowed()
    engine = choose_engine(conditions, engine)
    found = _rankings(conditions, constraints.ranking(columns), wanted, engine)
    gather = partial(Rankings, engine=engine, nothing_observed=nothing_observed(data))
    return Stream.of(found, limit, gather)


def _rankings(
    conditions: Conditions, names: Sequence[str], wanted: Sequence[str], engine_name: EngineName
) -> Iterator[Ranking]:
    """The orders of ``wanted``, where ``names`` are those of the conditions' columns."""
    engine = load_engine(conditions, engine_name)
    if (witness := engine.solve()) is None:
        return
    if omitted := set(names).difference(wanted):
        kept = sum(1 << column for column, name in enumerate(names) if name not in omitted)
        paths = _paths(engine, witness, kept, _any_column)
    else:
        placement = Placement(conditions)
        paths = _paths(engine, witness, placement.start, partial(_marked_columns, placement))
    for path in paths:
        yield from _linear_extensions(_insertions(path, names, wanted))


def _any_column(columns: ColumnSet) -> tuple[ColumnSet, dict[int, ColumnSet]]:
    return columns, {column: columns ^ 1 << column for column in members(columns)}


def _marked_columns(placement: Placement, rows: RowSet) -> tuple[ColumnSet, dict[int, RowSet]]:
    marked = placement.marked(rows)
    return sum(1 << column for column in marked), placement.tops(rows, marked)


def _paths(
    engine: Engine,
    witness: list[int],
    start: State,
    branches: Callable[[State], tuple[ColumnSet, dict[int, State]]],
) -> Iterator[list[Assumption]]:
    """Every feasible way of choosing, state after state, the highest column that matters.

    ``branches`` gives the columns that matter, and the next state for each that may be highest.
    """
    stack: list[tuple[State, list[Assumption], list[int] | None]] = [(start, [], witness)]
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
            model = order if column == tops[-1] else None
            stack.append((following[column], [*path, (column, columns)], model))


def _insertions(
    path: list[Assumption], names: Sequence[str], wanted: Sequence[str]
) -> dict[str, bool]:
    """The names from the bottom of a path up, and whether each may go under those before it."""
    anywhere: dict[str, bool] = {}
    placed: ColumnSet = 0
    for highest, columns in reversed(path):
        for column in members((columns ^ 1 << highest) & ~placed):
            anywhere[names[column]] = True
        anywhere[names[highest]] = False
        placed = columns
    return anywhere | {name: True for name in wanted if name not in anywhere}


def _linear_extensions(anywhere: dict[str, bool]) -> Iterator[Ranking]:
    """Every order that comes of inserting the names in turn, each anywhere or else on top."""
    *earlier, last = anywhere
    order: list[str] = []
    positions: list[int] = []  # where each name of ``order`` went in, which is 0 for the top
    while True:
        for name in earlier[len(order) :]:
            positions.append(len(order) if anywhere[name] else 0)
            order.insert(positions[-1], name)
        rest, inserted = tuple(order), (last,)
        for position in range(len(rest) + 1 if anywhere[last] else 1):
            yield Ranking(rest[:position] + inserted + rest[position:])
        # Take out the latest names while they are on top, and move the next one up.
        while positions and positions[-1] == 0:
            del order[positions.pop()]
        if not positions:
            return
        positions[-1] -= 1
        order.insert(positions[-1], order.pop(positions[-1] + 1))
