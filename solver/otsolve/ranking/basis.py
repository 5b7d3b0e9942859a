"""The fewest ERCs that say what the data say, each with its evidence."""

from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.results.ranking import Argument, Basis
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import Examination, examine
from otsolve.ranking.entailment import counterexample
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import demoting_rows
from otsolve.ranking.ercs.fusion import BasisKind, reduce_to_basis
from otsolve.runtime.errors import require_choice


def basis(data: Tableaux | ErcSet | Project, *, kind: BasisKind = "skeletal") -> Basis:
    """The fewest ERCs that have the same rankings as the data.

    The most informative basis, ``"mib"``, spells out every L that follows by transitivity. The
    skeletal basis leaves those out.

    >>> from otsolve import ErcSet
    >>> [str(found.erc) for found in basis(ErcSet.parse("WLe", "WWL", "eWL"), kind="mib").ercs]
    ['WLL', 'eWL']
    """
    require_choice(kind, BasisKind, "kind")
    return basis_of(examine(data), kind)


def basis_of(found: Examination, kind: BasisKind) -> Basis:
    """The basis of data that have been examined."""
    if found.order is None:
        return Basis(**found.verdict)
    conditions, (rows, parses) = found.evidence.conditions, found.parsed()
    table = conditions.table
    arguments = tuple(
        Argument(erc, tuple(map(found.evidence.pair, demoting_rows(table, fused, erc.l, erc.w))))
        for erc, fused in reduce_to_basis(table, rows, kind)
    )
    exhaustive = not parses or counterexample(conditions, Conditions(table, rows)) is None
    return Basis(**found.verdict, ercs=arguments, parses=parses, exhaustive=exhaustive)
