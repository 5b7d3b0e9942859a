"""Writing a result to a file, in the format that the file's extension names."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from otsolve.formats.atomic import write_atomically
from otsolve.formats.tables import grid_writer
from otsolve.model.displayable import Displayable
from otsolve.model.erc import ErcSet
from otsolve.model.tableaux import Tableaux
from otsolve.render.backends.graphviz import MOST_ARROWS, to_dot
from otsolve.render.backends.html import to_page
from otsolve.render.backends.images import to_image
from otsolve.render.backends.latex import to_latex
from otsolve.render.backends.terminal import to_text
from otsolve.render.describe import describe
from otsolve.render.document import Cell, Diagram, Document, Picture, Table
from otsolve.render.json import to_json
from otsolve.runtime.errors import InputError
from otsolve.runtime.stream import Stream

_EXACT_IN_A_SPREADSHEET = 10**15


def save(
    result: Displayable | Stream[Any], path: str | PathLike[str], *, account: str = ""
) -> tuple[str, ...]:
    """Write a result whole, or leave the file as it was, and return what the file cannot hold.

    Any result can be ``.txt``, ``.html``, ``.tex`` or ``.json``. Its main table can be ``.csv``,
    ``.tsv`` or ``.xlsx``, and its first picture ``.svg``, ``.pdf``, ``.png`` or, for a graph,
    ``.dot``. Tableaux and ERCs are written so that they can be read again, where the format allows.
    """
    path = Path(path)
    require_known_extension(path)
    extension = path.suffix.lower()
    if isinstance(result, Stream):
        result = result.collect()
    if isinstance(result, Tableaux | ErcSet) and extension in _DATA:
        from otsolve.formats.files import write

        return write(result, path)
    if extension == ".json":
        write_atomically(path, f"{to_json(result)}\n".encode())
        return ()
    document = describe(result, account)
    if extension not in (possible := _extensions_for(document)):
        raise InputError(
            f"{path}: this result has nothing to put in a {extension} file "
            f"(use {', '.join(possible)} or .json)",
            "path",
        )
    content = _WRITERS[extension](document)
    write_atomically(path, content.encode() if isinstance(content, str) else content)
    return tuple(_lost_pictures(document, extension))


def require_known_extension(path: str | PathLike[str]) -> None:
    """Refuse a file name that names no format, so that no work is done in vain.

    >>> require_known_extension("basis.doc")
    Traceback (most recent call last):
    otsolve.runtime.errors.InputError: basis.doc: the extension names no format (use .txt, ...)
    """
    known = dict.fromkeys([*_WRITERS, ".json", *_DATA])
    if Path(path).suffix.lower() not in known:
        raise InputError(f"{path}: the extension names no format (use {', '.join(known)})", "path")


def _extensions_for(document: Document) -> list[str]:
    return [
        *_PAGES,
        *(_TABLES if document.main_table else ()),
        *(_IMAGES if document.pictures else ()),
        *([".dot"] if any(map(_is_graph, document.pictures)) else ()),
    ]


def _lost_pictures(document: Document, extension: str) -> Iterator[str]:
    """Each picture that a file leaves out, and a format that holds it."""
    pictures = document.pictures
    held = {
        ".html": pictures,
        ".tex": [picture for picture in pictures if isinstance(picture, Diagram)],
        ".dot": list(filter(_is_graph, pictures))[:1],
        **dict.fromkeys(_IMAGES, pictures[:1]),
    }.get(extension, [])
    for picture in pictures:
        name = f'the picture "{picture.caption.partition(":")[0]}"'
        if picture not in held:
            formats = ".pdf, .svg, .png or .html" if picture is pictures[0] else ".html"
            yield f"{name} (use {formats})"
        elif (
            extension != ".dot"
            and isinstance(picture, Diagram)
            and picture.graph.size > MOST_ARROWS
        ):
            yield f"{name}, which has too many arrows to draw (use .dot)"


def _is_graph(picture: Picture | Diagram) -> bool:
    return isinstance(picture, Diagram) or picture.dot is not None


def _csv(document: Document, delimiter: str) -> bytes:
    assert document.main_table
    return grid_writer.to_csv(_grid(document.main_table), delimiter)


def _workbook(document: Document) -> bytes:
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
        return str(Decimal(cell))
    return cell


def _image(document: Document, format: str) -> bytes:
    return to_image(document.pictures[0], format)


def _dot(document: Document) -> str:
    picture = next(filter(_is_graph, document.pictures))
    if isinstance(picture, Diagram):
        return to_dot(picture.graph)
    assert picture.dot
    return picture.dot()


_Writers = dict[str, Callable[[Document], str | bytes]]
_PAGES: _Writers = {
    ".txt": lambda document: to_text(document, everything=True, width=0) + "\n",
    ".html": to_page,
    ".tex": to_latex,
}
_TABLES: _Writers = {
    ".csv": partial(_csv, delimiter=","),
    ".tsv": partial(_csv, delimiter="\t"),
    ".xlsx": _workbook,
}
_IMAGES: _Writers = {f".{kind}": partial(_image, format=kind) for kind in ("svg", "pdf", "png")}
_WRITERS: _Writers = {**_PAGES, **_TABLES, **_IMAGES, ".dot": _dot}
_DATA = (".txt", ".csv", ".tsv", ".xlsx", ".json", ".otgrammar", ".pairdistribution")
