"""Minimal conflicts where overt forms have several parses, by QuickXplain (Junker 2004)."""

from otsolve.model.bits import RowSet, members
from otsolve.ranking.engines.selection import solve
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import minimal_conflict


def conflicting_rows(conditions: Conditions) -> list[int]:
    """Rows of inconsistent conditions that rule out every choice of parses, as no fewer do."""
    if rows := minimal_conflict(conditions.table, conditions.required):
        return rows
    # Whole observations go first, which leaves few rows to weigh one at a time.
    rows_of_few = _quickxplain(conditions, conditions.required, list(map(sum, conditions.choices)))
    single = [*members(rows_of_few), *conditions.table.strongest(conditions.required)]
    return list(members(_quickxplain(conditions, 0, [1 << row for row in single])))


def _quickxplain(conditions: Conditions, kept: RowSet, parts: list[RowSet]) -> RowSet:
    """The rows of a minimal set of ``parts`` that is inconsistent with the rows ``kept``."""
    if solve(conditions.restricted(kept)) is None:
        return 0
    if len(parts) == 1:
        return parts[0]
    first, second = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    from_second = _quickxplain(conditions, kept | sum(first), second)
    return from_second | _quickxplain(conditions, kept | from_second, first)
