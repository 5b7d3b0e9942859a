"""Which engine runs. One that is named is obeyed or refused, and only ``auto`` chooses."""

from itertools import combinations

from otsolve.model.results.ranking import EngineName
from otsolve.ranking.engines.contract import Engine
from otsolve.ranking.engines.demotion import DemotionEngine
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import order_for
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import LimitError, require_choice

MOST_CONSTRAINTS = {"sat": 160, "cp-sat": 1000}
"""The most that each engine encodes. SAT's encoding is cubic in them."""
_MOST_PAIRS = 13_000
"""CP-SAT has a variable for each pair of constraints that are the W and the L of some ERC."""
MOST_CELLS = 5_000_000
"""The most that either encodes, in ERCs times constraints."""
_FEW_CONSTRAINTS, _FEW_CELLS = 40, 200_000
"""Past these, encoding costs far more than demotion, unless there are parses to choose."""
_NARROW_BEAM, _WIDE_BEAM = 27, 2187


def choose_engine(conditions: Conditions, name: EngineName = "auto") -> EngineName:
    """The engine to run: the one named or, for ``auto``, SAT while encoding is worth its cost."""
    require_choice(name, EngineName, "engine")
    size = conditions.table.size
    cells = conditions.rows.bit_count() * size
    if name == "auto":
        few = size <= _FEW_CONSTRAINTS and cells <= _FEW_CELLS
        encodable = size <= MOST_CONSTRAINTS["sat"] and cells <= MOST_CELLS
        return "sat" if few or (conditions.choices and encodable) else "demotion"
    cure = "use --engine demotion, or leave the choice to --engine auto"
    if name != "demotion" and (size > MOST_CONSTRAINTS[name] or cells > MOST_CELLS):
        raise LimitError(
            f"the {name} engine takes at most {MOST_CONSTRAINTS[name]:,} constraints that matter "
            f"and {MOST_CELLS:,} cells (ERCs × constraints), and these data have {size:,} and "
            f"{cells:,} ({cure})"
        )
    if name == "cp-sat" and (pairs := _opposed_pairs(conditions.table)) > _MOST_PAIRS:
        raise LimitError(
            f"the cp-sat engine takes at most {_MOST_PAIRS:,} pairs of constraints that are a W "
            f"and an L of one ERC, and these data have {pairs:,} ({cure})"
        )
    return name


def _opposed_pairs(table: ErcTable) -> int:
    columns = combinations(zip(table.w, table.l, strict=True), 2)
    return sum(1 for (w, l), (other_w, other_l) in columns if w & other_l or other_w & l)


def load_engine(conditions: Conditions, name: EngineName = "auto") -> Engine:
    """An engine loaded with the conditions. It encodes every column, so narrow them first."""
    name = choose_engine(conditions, name)
    if name == "sat":
        from otsolve.ranking.engines.sat import SatEngine

        return SatEngine(conditions)
    if name == "cp-sat":
        from otsolve.ranking.engines.cp import CpEngine

        return CpEngine(conditions)
    return DemotionEngine(conditions)


def decide(conditions: Conditions, name: EngineName | None) -> tuple[list[int] | None, EngineName]:
    """The columns of one ranking that fits, or None, and the engine that said so.

    With no name, demotion alone answers unless there are parses to choose.
    """
    if name is None and not conditions.choices:
        return order_for(conditions.table, conditions.required), "demotion"
    narrow, columns = conditions.narrowed()
    if name in (None, "auto") and narrow.choices and len(columns) > _FEW_CONSTRAINTS:
        order, name = _with_guesses(narrow)
    else:
        name = choose_engine(narrow, "auto" if name is None else name)
        order = load_engine(narrow, name).solve()
    return None if order is None else conditions.widened(order, columns), name


def _with_guesses(conditions: Conditions) -> tuple[list[int] | None, EngineName]:
    """Take turns between beam search, which is best at finding parses, and a complete engine."""
    from otsolve.ranking.engines.sat import SatEngine
    from otsolve.ranking.engines.top_down import BeamSearch

    table = conditions.table
    conditions = conditions.restricted(table.demanding).propagated()
    order = order_for(table, conditions.required) if all(conditions.choices) else None
    if order is None or not conditions.choices:
        return order, "demotion"
    search = BeamSearch(conditions)
    if (rows := search.guess(_NARROW_BEAM)) is None:
        name = choose_engine(conditions)
        engine = SatEngine(conditions) if name == "sat" else DemotionEngine(conditions)
        if engine.is_easy() or (rows := search.guess(_WIDE_BEAM)) is None:
            return engine.solve(), name
    return order_for(table, rows), "demotion"


def solve(conditions: Conditions) -> list[int] | None:
    """The columns of one ranking that fits, or None, in the quickest way."""
    return decide(conditions, None)[0]
