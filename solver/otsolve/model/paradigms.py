"""A table of paradigms, as a problem set prints it."""

from collections import Counter
from dataclasses import dataclass, field

from otsolve.model.account import Account, counted
from otsolve.runtime.errors import InputError, require


@dataclass(frozen=True)
class Paradigm:
    """The forms of one stem.

    Attributes:
        meaning: Its gloss.
        forms: An unsegmented form in the IPA for each cell. A missing one is blank.
        row: The file row, or 0.
    """

    meaning: str
    forms: tuple[str, ...]
    row: int = field(default=0, compare=False, repr=False)

    def __str__(self) -> str:
        return f'{f"row {self.row}, " if self.row else ""}"{self.meaning}"'


@dataclass(frozen=True)
class Paradigms:
    """A row for each stem, and a column for each of the ``cells``, such as ``singular``.

    >>> Paradigms(("sg", "pl"), (Paradigm("bush", ("mat", "mada")),)).account
    'Read data: 1 stem, 2 cells, 2 forms.'
    """

    cells: tuple[str, ...]
    rows: tuple[Paradigm, ...]
    reading: Account = field(
        default=Account(), kw_only=True, repr=False, compare=False, metadata={"local": True}
    )

    def __post_init__(self) -> None:
        require(len(self.cells) > 1, "cells", "two or more, so that forms can be compared")
        require(self.rows, "rows", "at least one stem with its forms")
        for cell, times in Counter(self.cells).items():
            if times > 1 or not cell.strip():
                raise InputError(f'a cell is called "{cell}" (give each its own name)', "cells")
        for row in self.rows:
            if len(row.forms) != len(self.cells):
                cause = f"{len(row.forms)} forms for {len(self.cells)} cells (leave a gap blank)"
            elif not row.meaning.strip():
                cause = "the meaning is blank (give each stem one)"
            elif not any(form.strip() for form in row.forms):
                cause = "there is no form (give one, or remove the row)"
            else:
                continue
            raise InputError(f"{row}: {cause}", "rows")
        for column, cell in enumerate(self.cells):
            if not any(row.forms[column].strip() for row in self.rows):
                raise InputError(f'"{cell}" has no form (give one, or remove the column)', "cells")

    @property
    def account(self) -> str:
        """One line that says what was read, what was passed over and what was assumed."""
        forms = sum(bool(form.strip()) for row in self.rows for form in row.forms)
        return self.reading.line(counted(stem=len(self.rows), cell=len(self.cells), form=forms))
