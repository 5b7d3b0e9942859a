"""The tables of a document as CSV or as a workbook, with their numbers unrounded."""

from collections.abc import Iterator, Sequence

from otsolve.formats.tables import grid_writer
from otsolve.render.digits import to_decimal
from otsolve.render.document import Cell, Document, Table

_EXACT_IN_A_SPREADSHEET = 10**15


def to_csv(document: Document, delimiter: str) -> bytes:
    """The main table alone."""
    assert document.main_table
    return grid_writer.to_csv(_grid(document.main_table), delimiter)


def to_workbook(document: Document) -> bytes:
    """The main table on the first sheet, and each other table on its own."""
    main = document.main_table
    assert main
    others = [block for block in document.blocks if isinstance(block, Table) and block is not main]
    sheets = {f"{n} {table.caption}": _grid(table) for n, table in enumerate(others, 2)}
    return grid_writer.to_xlsx({document.title: _grid(main)} | sheets)


def _grid(table: Table) -> Iterator[Sequence[Cell]]:
    yield table.header
    for row in table.rows:
        yield list(map(_exact, row))


def _exact(cell: Cell) -> Cell:
    """A count that a spreadsheet would round goes in as its digits."""
    if isinstance(cell, int) and abs(cell) >= _EXACT_IN_A_SPREADSHEET:
        return str(to_decimal(cell))
    return cell
