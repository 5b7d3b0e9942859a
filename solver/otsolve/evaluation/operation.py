"""Evaluating tableaux under a ranking, under weights, or under whatever their data require."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from otsolve.evaluation.choice import chosen_candidates, chosen_inputs, with_candidates
from otsolve.evaluation.grammars import Grammar, Ranked, Weighted
from otsolve.model.project import Project
from otsolve.model.results.evaluation import Evaluation, Layout
from otsolve.model.results.ranking import Check
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.basis import basis_of
from otsolve.ranking.consistency import examine
from otsolve.ranking.hierarchy import Hierarchy
from otsolve.runtime.errors import InputError, require_choice


def evaluate(
    tableaux: Tableaux | Project,
    *,
    ranking: str | Sequence[str | Sequence[str]] = (),
    weights: Mapping[str, float] | None = None,
    maxent: bool = False,
    layout: Layout = "combination",
    inputs: Sequence[str] = (),
    candidates: Sequence[str] = (),
    columns: Sequence[str] = (),
    contenders: bool = False,
) -> Evaluation:
    """The winners under a ranking, under a weight for each constraint, or else under the data.

    A ranking is typed, or is a list of names or of strata. ``"A >> B; C >> D"`` is a partial order.
    With neither a ranking nor weights, the grammar is every ranking that fits the observed forms.
    Where the rankings disagree, an input is ``undecided``, and its winners are all the candidates
    that win under any of them. ``maxent`` adds each candidate's probability under the weights.

    The rest choose what is shown, and change no winner or probability: some ``inputs``, some
    ``candidates`` or only ``contenders`` (with winners and observed forms), and some ``columns``.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(["Onset", "Dep"], {"a": {"a": [1, 0], "ʔa": [0, 1]}})
    >>> evaluate(tableaux, ranking="Onset >> Dep").winners
    ('ʔa',)
    >>> unranked = evaluate(tableaux, ranking=[("Onset", "Dep")])
    >>> unranked.winners, unranked.undecided
    (('a ~ ʔa',), ('a',))
    >>> evaluate(tableaux.observe({"a": "a"})).columns
    (('Dep',), ('Onset',))
    """
    _check(bool(ranking), bool(weights), maxent, layout)
    if isinstance(tableaux, Project) and not tableaux.phonology:
        tableaux = tableaux.listed()
    constraints = tableaux.constraints
    shown = set(map(constraints.index, constraints.listed(columns, "columns")))
    grammar: Grammar
    if weights:
        grammar = Weighted.of(constraints, weights, maxent)
    elif ranking:
        grammar = Ranked(Hierarchy.typed(constraints, ranking))
    elif (examined := examine(tableaux)).order is None:
        listed, refutation = examined.evidence.data, Check(**examined.verdict)
        assert isinstance(listed, Tableaux)
        return Evaluation(listed, constraints.ranking([]), (), (), refutation=refutation)
    else:
        basis = basis_of(examined, "skeletal")
        grammar = Ranked(Hierarchy.of(basis), inferred=True)
    found = _evaluated(tableaux, grammar, inputs, candidates, shown, contenders)
    if weights or ranking:
        return replace(found, layout=layout)
    return replace(found, layout=layout, inferred=True, exhaustive=basis.exhaustive)


def _check(ranked: bool, weighted: bool, maxent: bool, layout: Layout) -> None:
    require_choice(layout, Layout, "layout")
    if ranked and weighted:
        raise InputError("a grammar has a ranking or weights, not both (leave one out)", "ranking")
    if maxent and not weighted:
        raise InputError("a MaxEnt tableau needs a weight for each constraint", "weights")
    if weighted and layout == "comparative":
        raise InputError("a comparative tableau is for rankings, not for weights", "layout")


def _evaluated(
    data: Tableaux | Project,
    grammar: Grammar,
    inputs: Sequence[str],
    candidates: Sequence[str],
    shown: set[int],
    contenders: bool,
) -> Evaluation:
    # A project is not cut down first, since its GEN depends on the segments of all its forms.
    listed = grammar.listed(data, contenders) if isinstance(data, Project) else data
    listed = chosen_inputs(listed, inputs)
    if candidates and isinstance(data, Project):
        listed, candidates = with_candidates(listed, data, candidates, grammar)
    found = grammar.evaluate(listed, shown, data)
    if not candidates and not contenders:
        return found
    kept = chosen_candidates(found, candidates, grammar if contenders else None)
    few = grammar.evaluate(listed.take(kept), shown, data)
    probabilities = found.probabilities and tuple(np.take(found.probabilities, kept).tolist())
    return replace(few, probabilities=probabilities)
