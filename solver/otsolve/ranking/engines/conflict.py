"""Minimal conflicts where overt forms have several parses, by QuickXplain (Junker 2004)."""

from collections.abc import Callable

from otsolve.model.bits import RowSet, members
from otsolve.ranking.engines.selection import solve
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import minimal_conflict


def conflicting_rows(conditions: Conditions) -> list[int]:
    """Rows of inconsistent conditions that rule out every choice of parses, as no fewer do."""
    if rows := minimal_conflict(conditions.table, conditions.required):
        return rows

    def consistent(rows: RowSet) -> bool:
        return solve(conditions.restricted(rows)) is not None

    # Whole observations go first, which leaves few rows to weigh one at a time.
    rows_of_few = _quickxplain(consistent, conditions.required, list(map(sum, conditions.choices)))
    single = [*members(rows_of_few), *conditions.table.strongest(conditions.required)]
    return list(members(_quickxplain(consistent, 0, [1 << row for row in single])))


def _quickxplain(consistent: Callable[[RowSet], bool], kept: RowSet, parts: list[RowSet]) -> RowSet:
    """The rows of a minimal set of ``parts`` that is inconsistent with the consistent ``kept``."""
    if len(parts) == 1:
        return parts[0]

    def needed(kept: RowSet, parts: list[RowSet]) -> RowSet:
        return _quickxplain(consistent, kept, parts) if consistent(kept) else 0

    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    from_second = needed(kept | sum(first), second)
    return from_second | needed(kept | from_second, first)
