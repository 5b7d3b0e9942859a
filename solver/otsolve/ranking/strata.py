"""Stratified hierarchies by constraint demotion, plain or biased against faithfulness."""

from typing import Literal

import numpy as np

from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.results.ranking import Strata
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import examine
from otsolve.ranking.ercs.bias import BiasedDemotion, LowFaithfulnessDemotion
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.runtime.errors import require_choice

Bias = Literal["none", "bcd", "lfcd"]


def rank(data: Tableaux | ErcSet | Project, *, bias: Bias = "none") -> Strata:
    """Strata such that every ranking that keeps their order fits the data.

    With no bias each constraint stands as high as it can. ``"bcd"`` and ``"lfcd"`` keep the
    declared faithfulness constraints as low as they can.

    >>> from otsolve import ErcSet
    >>> data = ErcSet.parse("WLe", constraints=["Onset", "Dep", "Max"])
    >>> rank(data).strata
    (('Onset', 'Max'), ('Dep',))
    >>> rank(data.declare(faithfulness=["Dep", "Max"]), bias="bcd").strata
    (('Onset',), ('Dep', 'Max'))
    """
    require_choice(bias, Bias, "bias")
    faithful = [] if bias == "none" else data.constraints.faithful(bias.upper())
    found = examine(data)
    if found.order is None:
        return Strata(**found.verdict)
    rows, parses = found.parsed()
    if bias == "none":
        strata, _ = demote(found.evidence.conditions.table, rows)
    else:
        strata = _biased_strata(found.evidence.with_parses(rows), bias, faithful)
    named = tuple(tuple(data.constraints.ranking(stratum)) for stratum in strata)
    return Strata(**found.verdict, strata=named, parses=parses)


def _biased_strata(evidence: Evidence, bias: Bias, faithful: list[bool]) -> list[list[int]]:
    data, table = evidence.data, evidence.conditions.table
    if bias == "bcd":
        return BiasedDemotion(table, faithful, evidence.observed).strata()
    violations = None
    if isinstance(data, Tableaux):  # the losers are all the candidates of the observed inputs
        violations = np.asfortranarray(data.dense[np.unique(evidence.losers)])
    return LowFaithfulnessDemotion(table, faithful, evidence.observed, violations).strata()
