"""A result as a reader sees it, before any back end has set it as text, HTML or LaTeX.

Every string here is plain text. Escaping is the back end's job and nobody else's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Cell = str | int | float | None


@dataclass(frozen=True)
class Heading:
    """The start of a section."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """A few sentences."""

    text: str


@dataclass(frozen=True)
class Table:
    """Rows under a header. Numbers stay numbers; back ends round them and shorten long tables.

    The first ``main`` table of a document is the one that goes to CSV and to pandas.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    main: bool = False


@dataclass(frozen=True)
class Picture:
    """A plot or a diagram, drawn onto an empty figure only if a back end can show it.

    ``dot`` gives the same in Graphviz's language, for a picture that is a graph.
    """

    caption: str
    draw: Callable[["Figure"], None]
    dot: Callable[[], str] | None = None


Block = Heading | Paragraph | Table | Picture


@dataclass(frozen=True)
class Document:
    """Blocks under a title."""

    title: str
    blocks: Sequence[Block]
