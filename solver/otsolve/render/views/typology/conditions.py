"""A grammar's ranking conditions in words, with like ones merged."""

from collections.abc import Sequence

from otsolve.model.bits import members
from otsolve.model.erc import Erc


def conditions(ercs: Sequence[Erc], constraints: Sequence[str]) -> list[str]:
    """What some ERCs ask of a ranking, with dominations of the same constraints as one.

    >>> conditions([Erc.parse(marks) for marks in ("WeLe", "eWLe", "WWeL")], "ABCD")
    ['{A, B} >> C', 'A or B >> D']
    """

    def each(bits: int) -> str:
        names = [constraints[column] for column in members(bits)]
        return names[0] if len(names) == 1 else f"{{{', '.join(names)}}}"

    merged: dict[tuple[int, int], int] = {}  # by the Ls and, for a disjunction, the Ws too
    for erc in ercs:
        key = erc.l, erc.w if erc.w.bit_count() > 1 else 0
        merged[key] = merged.get(key, 0) | erc.w
    return [
        f"{' or '.join(constraints[c] for c in members(w)) if either else each(w)} >> {each(l)}"
        for (l, either), w in merged.items()
    ]
