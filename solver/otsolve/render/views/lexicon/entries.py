"""The table with which every answer about a lexicon opens."""

from collections.abc import Iterable

from otsolve.model.results.lexicon.ur import LexicalEntry
from otsolve.render.document import Table


def lexicon_table(lexicon: Iterable[LexicalEntry], *, main: bool = False) -> Table:
    """Each morpheme and its UR."""
    rows = [(entry.meaning, f"/{entry.ur}/") for entry in lexicon]
    return Table(["morpheme", "UR"], rows, main=main, labels=2)
