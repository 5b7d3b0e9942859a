"""The skeletal and the most informative basis (Brasoveanu and Prince 2011), in polynomial time.

Fusional reduction recurses over residues, of which there can be exponentially many. Only a few
yield an ERC of the basis, and each of those is what demotion leaves over when the Ws of some given
ERC are withheld. So there is one demotion for each ERC that the fusions so far do not entail.
"""

from collections.abc import Iterator
from typing import Literal

from otsolve.model.erc import Erc, ErcSet
from otsolve.model.errors import require_choice
from otsolve.model.results.ranking import Argument, Basis
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.conditions import Conditions
from otsolve.ranking.consistency import examine
from otsolve.ranking.demotion import blockers, demote
from otsolve.ranking.entailment import counterexample
from otsolve.ranking.table import ErcTable

BasisKind = Literal["skeletal", "mib"]


def basis(data: Tableaux | ErcSet, *, kind: BasisKind = "skeletal") -> Basis:
    """The fewest ERCs that have the same rankings as the data.

    The most informative basis, ``"mib"``, spells out every L that follows by transitivity. The
    skeletal basis leaves those out.

    >>> from otsolve import ErcSet
    >>> [str(found.erc) for found in basis(ErcSet.parse("WLe", "WWL", "eWL"), kind="mib").ercs]
    ['WLL', 'eWL']
    """
    require_choice(kind, BasisKind, "kind")
    found = examine(data)
    if found.order is None:
        return Basis(**found.verdict)
    conditions, (live, parses) = found.evidence.conditions, found.parsed()
    table = conditions.table
    arguments = tuple(
        Argument(erc, tuple(map(found.evidence.pair, sorted(blockers(table, rows, erc.l, erc.w)))))
        for erc, rows in reduce_to_basis(table, live, kind)
    )
    chosen = Conditions(table, live)
    exhaustive = not parses or counterexample(conditions, chosen) is None
    return Basis(**found.verdict, ercs=arguments, parses=parses, exhaustive=exhaustive)


def reduce_to_basis(table: ErcTable, live: int, kind: BasisKind) -> list[tuple[Erc, int]]:
    """The basis of consistent rows, highest first, each ERC with the rows that fuse to it."""
    reduced = []
    for fusion, rows in _fusions(table, live):
        # The total residue: the rows that say more than the fusion, by lacking one of its Ws.
        residue = rows ^ table.weaker(fusion, rows)
        if new := fusion.l & ~table.fusion(residue).l:
            reduced.append((fusion if kind == "mib" else Erc(fusion.w, new, table.size), rows))
    return sorted(reduced, key=lambda item: (-item[1].bit_count(), item[0].w))


def _fusions(table: ErcTable, live: int) -> Iterator[tuple[Erc, int]]:
    unexplained, every = live & table.demanding, (1 << table.size) - 1
    while unexplained:
        _, rows = demote(table, live, table.erc(table.sparsest(unexplained, every)).w)
        fusion = table.fusion(rows)
        unexplained ^= table.weaker(fusion, unexplained)
        yield fusion, rows
