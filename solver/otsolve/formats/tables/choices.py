"""What the user says of the columns of a table, which settles what would be ambiguous."""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

from otsolve.formats.tables.grid import Grid
from otsolve.runtime.errors import InputError, suggestion


@dataclass(frozen=True)
class Choices:
    """The columns to pass over, and the column of frequencies, by heading or by number."""

    ignore: Sequence[str] = ()
    frequency: str | None = None

    def __bool__(self) -> bool:
        return bool(self.ignore or self.frequency)

    def columns(self, head: Grid) -> tuple[set[int], int | None]:
        """Where they stand under a header. One text may list several, with commas between.

        >>> Choices(["h, 4"], "n").columns(Grid.of([["n", "Id(a,b)", "H", ""]], "example"))
        ({2, 3}, 0)
        """
        ignored = set()
        for given in [self.ignore] if isinstance(self.ignore, str) else self.ignore:
            pieces = given.split(",")
            while pieces:
                ends = range(len(pieces), 1, -1)
                end = next((n for n in ends if _matches(head, ",".join(pieces[:n]))), 1)
                ignored.update(_find(head, ",".join(pieces[:end]), "ignore"))
                del pieces[:end]
        if not self.frequency:
            return ignored, None
        column, *others = _find(head, self.frequency, "frequency")
        if others:
            problem = f'two columns are called "{self.frequency}" (give the number of one)'
            raise head.error(0, others[0], problem)
        return ignored - {column}, column


NO_CHOICES = Choices()


def _matches(head: Grid, name: str) -> list[int]:
    """The columns with this name or abbreviation; or else with it in any case; or that number."""
    name = normalize("NFC", name.strip())
    tries: list[tuple[Sequence[str], str]] = [(head.row(row), name) for row in range(len(head))]
    tries += [([cell.casefold() for cell in head.row(0)], name.casefold()), (head.columns, name)]
    for cells, wanted in tries:
        if name and wanted in cells:
            return [column for column, cell in enumerate(cells) if cell == wanted]
    return []


def _find(head: Grid, name: str, field: str) -> list[int]:
    if not (found := _matches(head, name)):
        nearest = suggestion(name, filter(None, head.row(0)))
        raise InputError(f'{head.source}: there is no column "{name.strip()}"{nearest}', field)
    return found
