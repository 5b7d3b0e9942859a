"""The skeletal and the most informative basis (Brasoveanu and Prince 2011), in polynomial time.

Fusional reduction recurses over residues, of which there can be exponentially many. Only a few
yield an ERC of the basis, and each of those is what demotion leaves over when the Ws of some given
ERC are withheld. So there is one demotion for each ERC that the fusions so far do not entail.
"""

from functools import reduce
from operator import or_
from typing import Literal

from otsolve.model.bits import RowSet, members
from otsolve.model.erc import Erc
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.table import ErcTable

BasisKind = Literal["skeletal", "mib"]


def reduce_to_basis(table: ErcTable, rows: RowSet, kind: BasisKind) -> list[tuple[Erc, RowSet]]:
    """The basis of consistent rows, highest first, each ERC with the rows that fuse to it."""
    basis, unexplained = [], rows & table.demanding
    dependent = _dependent_rows(table, unexplained)
    while unexplained:
        withheld = table.erc(table.sparsest(unexplained)).w
        at_stake = reduce(or_, [dependent.get(column, 0) for column in members(withheld)])
        _, fused = demote(table, at_stake, withheld)
        fusion = table.fusion(fused)
        unexplained ^= table.entailed(fusion, unexplained)
        # The total residue: the rows that say more than the fusion, by lacking one of its Ws.
        residue = fused ^ table.entailed(fusion, fused)
        if new_l := sum([1 << c for c in members(fusion.l) if not table.l[c] & residue]):
            basis.append((fusion if kind == "mib" else Erc(fusion.w, new_l, table.size), fused))
    return sorted(basis, key=lambda item: (-item[1].bit_count(), item[0].w))


def _dependent_rows(table: ErcTable, rows: RowSet) -> dict[int, RowSet]:
    """For each column, the rows that it decides in one ranking, and those that wait on their Ls.

    The same ranking satisfies all the other rows without that column, so when it is withheld
    demotion need not work its way down through them again.
    """
    decided = {}
    for stratum in demote(table, rows)[0]:
        for column in stratum:
            if won := rows & table.w[column]:
                decided[column] = won
                rows ^= won
    dependent: dict[int, RowSet] = {}
    for column, won in reversed(decided.items()):
        dependent[column] = reduce(or_, [dependent[c] for c in dependent if table.l[c] & won], won)
    return dependent
