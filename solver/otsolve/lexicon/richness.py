"""The richness-of-the-base test (Prince and Smolensky 1993; Jesney, Pater and Staubs 2009, (12)).

A markedness constraint that no observed form violates marks a gap in the language. A restrictive
grammar keeps the gap whatever the input, and does not owe it to the URs that it happens to have.
An input counts against the grammar only if one of its candidates avoids every gap.
"""

from collections.abc import Mapping

import numpy as np

from otsolve.lexicon.base import rich_inputs
from otsolve.lexicon.lexicon import Lexicon, UrChoice, WordTableaux
from otsolve.lexicon.listed import Listed
from otsolve.lexicon.prediction import pronunciations
from otsolve.maxent.grammar import MaxentGrammar
from otsolve.model.arrays import Floats
from otsolve.model.project import Project
from otsolve.model.results.ur import Gap, RichBase
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.inventory import Input
from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce
from otsolve.selection.distribution import Distribution

SIZE = 2000
THRESHOLD = 0.01
_DIGITS = 3
"""Log probabilities that agree this far tie, so that rounding error never picks an example."""


def rich_base(
    project: Project, weights: Mapping[str, float], *, size: int = SIZE, seed: int = 0
) -> RichBase:
    """Whether a grammar keeps the gaps of its language, given inputs that are not in its lexicon.

    Args:
        project: The language.
        weights: A weight for every constraint, as ``learn_urs`` gives.
        size: The most inputs to try. A larger base is sampled.
        seed: For that sample.

    >>> from otsolve.formats.project.reader import read_project
    >>> from otsolve.lexicon.learning import learn_urs
    >>> dutch = read_project("examples/dutch.toml")
    >>> rich_base(dutch, learn_urs(dutch).weights).restrictive
    True
    """
    require(size > 0, "size", "one or more")
    enforce("results", size, "the size of the base")
    require(seed >= 0, "seed", "zero or more")
    lexicon = Lexicon(project)
    return try_base(lexicon, lexicon.observed(), weights, size, seed)


def try_base(
    lexicon: Lexicon, observed: WordTableaux, weights: Mapping[str, float], size: int, seed: int
) -> RichBase:
    """The test, for a lexicon whose tableaux are already built."""
    inputs, complete = _inputs(lexicon, observed, size, seed)
    words = {lexicon.label(urs): [UrChoice((form,)) for form in urs] for urs in inputs}
    contest = lexicon.contest(words, partial=True)
    tableaux, forms = contest.tableaux, contest.tableaux.forms
    grammar = MaxentGrammar(weights)
    distribution = grammar.probabilities(tableaux)
    columns = _unviolated(grammar.probabilities(observed.tableaux), len(lexicon.gen.constraints))
    violates = _columns(tableaux, columns) > 0
    avoidable = np.logical_or.reduceat(~violates.any(axis=1), tableaux.starts[:-1])
    at_fault = violates & avoidable[tableaux.tableau_of, None]
    gaps = tuple(
        _gap(tableaux, column, np.where(faulty, distribution.of_candidates, -np.inf))
        for column, faulty in zip(columns, at_fault.T, strict=True)
    )
    likeliest = np.lexsort((-distribution.of_forms.round(_DIGITS), forms.tableau))[
        forms.starts[:-1]
    ]
    return RichBase(
        restrictive=all(gap.probability < THRESHOLD for gap in gaps),
        threshold=THRESHOLD,
        gaps=gaps,
        complete=complete,
        mappings=pronunciations(lexicon, contest, distribution, likeliest),
    )


def _inputs(
    lexicon: Lexicon, observed: WordTableaux, size: int, seed: int
) -> tuple[list[Input], bool]:
    if isinstance(lexicon.gen, Listed):
        return lexicon.gen.inputs, True
    return rich_inputs(lexicon.gen, observed.inputs, size, seed)


def _unviolated(distribution: Distribution, own: int) -> list[int]:
    """The project's markedness constraints that no likely parse of an observed form violates."""
    tableaux = distribution.tableaux
    constraints, forms = tableaux.constraints, tableaux.forms
    likely = distribution.of_candidates - distribution.of_forms[forms.of] > np.log(THRESHOLD)
    violated = abs(tableaux.violations[likely & (forms.frequencies[forms.of] > 0)]).sum(axis=0)
    names = constraints.names[:own]
    return [c for c, n in enumerate(names) if not violated[c] and n not in constraints.faithfulness]


def _columns(tableaux: Tableaux, columns: list[int]) -> Floats:
    chosen = tableaux.violations[:, columns]
    return chosen if isinstance(chosen, np.ndarray) else chosen.toarray()


def _gap(tableaux: Tableaux, column: int, of_violators: Floats) -> Gap:
    """The worst case for one constraint, given the log probability of each violator."""
    name = tableaux.constraints.names[column]
    totals = np.logaddexp.reduceat(of_violators, tableaux.starts[:-1])
    worst = int(totals.round(_DIGITS).argmax())
    if totals[worst] == -np.inf:
        return Gap(name, 0.0, "", "")
    span = tableaux.spans[worst]
    output = tableaux.outputs[span[of_violators[span.start : span.stop].round(_DIGITS).argmax()]]
    return Gap(name, min(1.0, float(np.exp(totals[worst]))), tableaux.inputs[worst], output)
