"""ERCs as people read them: rows of W and L, and conditions in words."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.model.results.ranking import Pair
from otsolve.render.document import Cell, ConstraintName, Lazy, Table, data_table
from otsolve.render.views.wording import stratified


def condition(erc: Erc, constraints: Sequence[str]) -> str:
    """What an ERC asks of a ranking.

    >>> condition(Erc.parse("WWLL"), "ABCD")
    'A or B >> C and D'
    """
    if not erc.l or not erc.w:
        return "never true" if erc.l else "always true"
    higher, lower = ([constraints[column] for column in members(bits)] for bits in (erc.w, erc.l))
    return ConstraintName(f"{' or '.join(higher)} >> {' and '.join(lower)}")


def conditions(ercs: Sequence[Erc], constraints: Sequence[str]) -> list[str]:
    """What some ERCs ask of a ranking, with dominations of the same constraints as one.

    >>> conditions([Erc.parse(marks) for marks in ("WeLe", "eWLe", "WWeL")], "ABCD")
    ['{A, B} >> C', 'A or B >> D']
    """

    def names(columns: int) -> list[str]:
        return [constraints[column] for column in members(columns)]

    merged: dict[tuple[int, int], int] = {}  # by the Ls and, for a disjunction, the Ws too
    for erc in ercs:
        key = erc.l, erc.w if erc.w.bit_count() > 1 else 0
        merged[key] = merged.get(key, 0) | erc.w
    return [
        stratified([[" or ".join(names(w))] if either else names(w), names(l)])
        for (l, either), w in merged.items()
    ]


def comparative_table(
    constraints: Sequence[str],
    ercs: Sequence[Erc],
    heads: Sequence[str],
    label: Callable[[int], Sequence[Cell]],
    columns: Sequence[int],
) -> Table:
    """A row of W and L for each ERC, after the cells that ``label`` gives for its position."""

    def row(position: int) -> list[Cell]:
        marks = str(ercs[position])
        return [*label(position), *(marks[column].strip("e") for column in columns)]

    header = [*heads, *(ConstraintName(constraints[column]) for column in columns)]
    return Table(header, Lazy(range(len(ercs)), row), labels=len(heads), ruled=True)


def marked_columns(ercs: Sequence[Erc]) -> list[int]:
    """The columns with any mark, such that in a basis the Ws stand to the left of the Ls.

    >>> marked_columns([Erc.parse("eLWe"), Erc.parse("LWee")])
    [2, 1, 0]
    """
    last_l = {column: -1 for erc in ercs for column in members(erc.w)}
    last_l |= {column: row for row, erc in enumerate(ercs) for column in members(erc.l)}
    return sorted(last_l, key=last_l.__getitem__)


def erc_data(constraints: Sequence[str], ercs: Sequence[Erc], labels: Sequence[str] = ()) -> Table:
    """ERCs with every mark, for a spreadsheet or a frame."""
    rows = Lazy(range(len(ercs)), lambda n: [labels[n] if labels else n + 1, *str(ercs[n])])
    return data_table(["ERC", *constraints], rows)


def pair_table(constraints: Sequence[str], pairs: Sequence[Pair]) -> Table:
    """Pairs or given ERCs with where each came from, under the constraints that have a mark."""
    from_tableaux = any(pair.winner or pair.loser for pair in pairs)
    heads = ["input", "winner", "loser"] if from_tableaux else ["ERC"]
    if with_rows := any(pair.row for pair in pairs):
        heads.append("rows" if from_tableaux else "row")

    def label(position: int) -> list[Cell]:
        pair = pairs[position]
        name = _origin(pair)
        cells: list[Cell] = [name, pair.winner, pair.loser] if from_tableaux else [name]
        return [*cells, _rows(pair)] if with_rows else cells

    ercs = [pair.erc for pair in pairs]
    marked = list(members(reduce(or_, (erc.w | erc.l for erc in ercs), 0)))
    return comparative_table(constraints, ercs, heads, label, marked)


def source(pair: Pair) -> str:
    """Where a pair came from, in a phrase.

    >>> source(Pair(Erc.parse("WL"), "tak", "ta", "tak", row=5, winner_row=4))
    'tak: ta ≻ tak (rows 4, 5)'
    """
    name = f"{_origin(pair)}: {pair.winner} ≻ {pair.loser}" if pair.winner else pair.label
    place = f"{'rows' if pair.winner_row else 'row'} {_rows(pair)}" if pair.row else ""
    return f"{name} ({place})" if name and place else name or place or str(pair.erc)


def _origin(pair: Pair) -> str:
    return ", ".join(filter(None, (pair.input, pair.label)))


def _rows(pair: Pair) -> str:
    return ", ".join(str(row) for row in (pair.winner_row, pair.row) if row)
