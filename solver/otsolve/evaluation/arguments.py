"""Ranking arguments as a paper makes them: the smallest tableau that proves each."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

import numpy as np

from otsolve.model.bits import members
from otsolve.model.project import Project
from otsolve.model.results.evaluation import Proof, RankingArguments
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.basis import basis_of
from otsolve.ranking.consistency import examine
from otsolve.ranking.ercs.demotion import fewest_entailing
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.ranking.ercs.fusion import BasisKind
from otsolve.ranking.hierarchy import Hierarchy
from otsolve.runtime.errors import require_choice
from otsolve.typologies.evaluation import ranked


def ranking_arguments(
    tableaux: Tableaux | Project, *, kind: BasisKind = "skeletal"
) -> RankingArguments:
    """A basis, with the fewest winner–loser pairs that prove each of its ERCs, as tableaux.

    >>> from otsolve import read
    >>> [proof.evaluation.tableaux.outputs for proof in ranking_arguments(
    ...     read("examples/cv.txt")).proofs]
    [('ʔa.pa', 'pa'), ('ʔa.pa', 'a.pa'), ('tak', 'ta.kə')]
    """
    require_choice(kind, BasisKind, "kind")
    found = examine(tableaux)
    basis = basis_of(found, kind)
    if not basis.consistent:
        return RankingArguments(basis, ())
    evidence, (rows, _) = found.evidence, found.parsed()
    hierarchy = Hierarchy.of(basis)
    supports = (fewest_entailing(evidence.conditions.table, rows, erc) for erc in hierarchy.ercs)
    return RankingArguments(basis, tuple(_proof(evidence, some, hierarchy) for some in supports))


def _proof(evidence: Evidence, rows: Sequence[int], hierarchy: Hierarchy) -> Proof:
    pairs = tuple(map(evidence.pair, rows))
    if not (observed := [row for row in rows if evidence.observed >> row & 1]):
        return Proof(pairs, None)
    assert isinstance(evidence.data, Tableaux)
    few = evidence.data.take(np.union1d(evidence.winners[observed], evidence.losers[observed]))
    marked = reduce(or_, (pair.erc.w | pair.erc.l for pair in pairs))
    return Proof(pairs, ranked(few, hierarchy, members(marked)))
