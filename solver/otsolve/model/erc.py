"""Elementary ranking conditions (Prince 2002), as bit masks of any width."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from otsolve.model.account import counted
from otsolve.model.bits import ColumnSet, members
from otsolve.model.constraints import Constraints, System
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.limits import enforce

_SEPARATORS = str.maketrans("", "", " \t,;<>⟨⟩")
_W_BITS = str.maketrans("WLE", "100")
_L_BITS = str.maketrans("WLE", "010")


@dataclass(frozen=True, slots=True)
class Erc:
    """Some W constraint outranks every L constraint.

    Bit ``i`` of ``w`` or ``l`` is the mark in column ``i`` of ``size``. An ERC with no L is
    always true; one with an L and no W is never true.

    >>> Erc.parse("WLe") == Erc(w=0b001, l=0b010, size=3)
    True
    """

    w: ColumnSet
    l: ColumnSet
    size: int

    def __post_init__(self) -> None:
        if self.w & self.l or (self.w | self.l) >> self.size:
            raise InputError(f"an ERC needs one mark in each of its {self.size} columns", "ercs")

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read marks such as ``"WLe"`` or ``"<W, L, e>"``, in either case."""
        marks = text.translate(_SEPARATORS).upper()[::-1]
        if not marks or marks.strip("WLE"):
            raise InputError(
                f'"{text}" is not an ERC (write W, L or e for each constraint)', "ercs"
            )
        return cls(int(marks.translate(_W_BITS), 2), int(marks.translate(_L_BITS), 2), len(marks))

    def holds(self, columns: Iterable[int]) -> bool:
        """Whether the ranking that has these columns, highest first, satisfies the ERC."""
        marked = self.w | self.l
        return not next((self.l >> c & 1 for c in columns if marked >> c & 1), False)

    def __str__(self) -> str:
        marks = ["e"] * self.size
        for mark, columns in ("W", self.w), ("L", self.l):
            for column in members(columns):
                marks[column] = mark
        return "".join(marks)

    def __repr__(self) -> str:
        return f"Erc.parse('{self}')"


@dataclass(frozen=True, eq=False)
class ErcSet(System):
    """ERCs over one constraint set: a comparative tableau.

    Attributes:
        ercs: The conditions, all of which must hold.
        labels: A label for each, or none at all.
        rows: The file row of each, or none at all.

    >>> [str(erc) for erc in ErcSet.parse("WLe", "eWL", constraints=["A", "B", "C"])]
    ['WLe', 'eWL']
    """

    ercs: tuple[Erc, ...]
    labels: tuple[str, ...] = ()
    rows: tuple[int, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        enforce("candidates", len(self), "the ERC set")
        size = len(self.constraints)
        for number, erc in enumerate(self.ercs, 1):
            if erc.size != size:
                raise InputError(
                    f'ERC {number}, "{erc}", has {erc.size} marks for {size} constraints '
                    "(give one mark for each)",
                    "ercs",
                )
        require(len(self.labels) in (0, len(self)), "labels", "one for each ERC")
        require(len(self.rows) in (0, len(self)), "rows", "one for each ERC")

    @classmethod
    def parse(cls, *ercs: str, constraints: Constraints | Iterable[str] = ()) -> Self:
        """Read typed ERCs. Unless they are named, the constraints are C1, C2 and so on."""
        parsed = tuple(map(Erc.parse, ercs))
        names = constraints or Constraints.numbered(parsed[0].size if parsed else 0)
        return cls(Constraints.of(names), parsed)

    @property
    def account(self) -> str:
        """One line that says what was read, what was passed over and what was assumed."""
        return self.reading.line(counted(ERC=len(self), constraint=len(self.constraints)))

    def __len__(self) -> int:
        return len(self.ercs)

    def __iter__(self) -> Iterator[Erc]:
        return iter(self.ercs)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ErcSet):
            return NotImplemented
        mine = self.constraints, self.ercs, self.labels
        return mine == (other.constraints, other.ercs, other.labels)
