"""What the rankings that fit the data predict for inputs that have not been observed."""

from collections import Counter
from math import log2

import numpy as np

from otsolve.model.project import Project
from otsolve.model.results.ranking import Forecast, Forecasts, Share
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import examine
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.fusion import reduce_to_basis
from otsolve.typologies.contender_table import ContenderTable
from otsolve.typologies.declared import contender_tableaux
from otsolve.typologies.language_counts import count_languages
from otsolve.typologies.survivor_graph import SurvivorGraph


def predict(tableaux: Tableaux | Project) -> Forecasts:
    """The exact share of the fitting rankings under which each unobserved input has each output.

    Tied outputs win together, so shares can add up to more than 1. The input to elicit next is
    the one whose answer has the most entropy, and so rules out the most rankings on average.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict("ABC", {
    ...     "x": {"a": [0, 1, 0], "b": [1, 0, 0]},
    ...     "y": {"c": [0, 0, 1], "d": [1, 0, 0]}}, winners={"x": "a"})
    >>> [(share.output, share.count) for share in predict(tableaux).forecasts[0].shares]
    [('c', 2), ('d', 1)]
    """
    tableaux = contender_tableaux(tableaux)
    found = examine(tableaux)
    if found.order is None:
        return Forecasts(**found.verdict)
    conditions = found.evidence.conditions
    if not conditions.choices:  # every state of every forecast holds the rows, so few are best
        basis = reduce_to_basis(conditions.table, conditions.required, "skeletal")
        conditions = Conditions.of([erc for erc, _ in basis], conditions.table.size)
    given = Placement(conditions)
    counter = RankingCounter(given)
    heard = np.add.reduceat(tableaux.frequencies, tableaux.starts[:-1])
    unobserved = np.flatnonzero(heard[tableaux.tableau_of] == 0)
    if not unobserved.size:
        return Forecasts(**found.verdict)
    table = ContenderTable(tableaux.take(unobserved))
    forecasts = tuple(_forecast(table, t, given, counter) for t in range(len(table.tableaux)))
    best = max(forecasts, key=lambda forecast: forecast.entropy)
    elicit = best.input if best.entropy else None
    return Forecasts(**found.verdict, forecasts=forecasts, elicit=elicit)


def _forecast(
    table: ContenderTable, tableau: int, given: Placement, counter: RankingCounter
) -> Forecast:
    tableaux, graph = table.tableaux, SurvivorGraph(table, range(tableau, tableau + 1))
    profiles, counts = count_languages(graph, given, counter)
    answers, outputs, total = Counter[frozenset[str]](), Counter[str](), sum(counts)
    for [profile], count in sorted(zip(profiles.tolist(), counts, strict=True)):
        tied = dict.fromkeys((tableaux.outputs[c] for c in table.candidates[profile]), count)
        answers[frozenset(tied)] += count
        outputs.update(tied)
    return Forecast(
        tableaux.inputs[tableau],
        tuple(Share(output, count, count / total) for output, count in outputs.most_common()),
        sum(count / total * (log2(total) - log2(count)) for count in answers.values()),
    )
