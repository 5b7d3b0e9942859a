"""Stratified hierarchies by constraint demotion, plain or biased against faithfulness."""

from typing import Literal

from otsolve.model.erc import ErcSet
from otsolve.model.results.ranking import Strata
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import examine
from otsolve.ranking.ercs.bias import BiasedDemotion, LowFaithfulnessDemotion
from otsolve.ranking.ercs.demotion import demote
from otsolve.runtime.errors import require_choice

Bias = Literal["none", "bcd", "lfcd"]


def rank(data: Tableaux | ErcSet, *, bias: Bias = "none") -> Strata:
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
    table, (rows, parses) = found.evidence.conditions.table, found.parsed()
    if bias == "none":
        strata, _ = demote(table, rows)
    elif bias == "bcd":
        strata = BiasedDemotion(table, faithful).strata(rows)
    else:
        violations = data.dense if isinstance(data, Tableaux) else None
        strata = LowFaithfulnessDemotion(table, faithful, violations).strata(rows)
    name = data.constraints.names.__getitem__
    named = tuple(tuple(map(name, stratum)) for stratum in strata)
    return Strata(**found.verdict, strata=named, parses=parses)
