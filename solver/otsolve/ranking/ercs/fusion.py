"""The skeletal and the most informative basis (Brasoveanu and Prince 2011), in polynomial time.

Fusional reduction recurses over residues, of which there can be exponentially many. Only a few
yield an ERC of the basis, and each of those is what demotion leaves over when the Ws of some given
ERC are withheld. So there is one demotion for each ERC that the fusions so far do not entail.
"""

from collections.abc import Iterator
from typing import Literal

from otsolve.model.bits import members
from otsolve.model.erc import Erc
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.table import ErcTable

BasisKind = Literal["skeletal", "mib"]


def reduce_to_basis(table: ErcTable, live: int, kind: BasisKind) -> list[tuple[Erc, int]]:
    """The basis of consistent rows, highest first, each ERC with the rows that fuse to it."""
    reduced = []
    for fusion, rows in _fusions(table, live):
        # The total residue: the rows that say more than the fusion, by lacking one of its Ws.
        residue = rows ^ table.weaker(fusion, rows)
        if new := sum([1 << c for c in members(fusion.l) if not table.l[c] & residue]):
            reduced.append((fusion if kind == "mib" else Erc(fusion.w, new, table.size), rows))
    return sorted(reduced, key=lambda item: (-item[1].bit_count(), item[0].w))


def _fusions(table: ErcTable, live: int) -> Iterator[tuple[Erc, int]]:
    unexplained, every = live & table.demanding, (1 << table.size) - 1
    while unexplained:
        _, rows = demote(table, live, table.erc(table.sparsest(unexplained, every)).w)
        fusion = table.fusion(rows)
        unexplained ^= table.weaker(fusion, unexplained)
        yield fusion, rows
