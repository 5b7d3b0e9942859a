"""Learning weights for a grammar and its UR constraints (Jesney, Pater and Staubs 2009, section 2).

The fit is MaxEnt with hidden structure. Each word counts once, and a bias for everything else over
faithfulness keeps the grammar from leaving to the lexicon what it could explain itself.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Unpack

import numpy as np

from otsolve.lexicon.lexicon import Lexicon, WordTableaux
from otsolve.lexicon.richness import SIZE, try_base
from otsolve.maxent.fit import fit_maxent
from otsolve.maxent.grammar import MaxentGrammar, weights_of
from otsolve.maxent.optimize.options import SearchKeywords, SearchOptions, with_search_options
from otsolve.model.arrays import Floats
from otsolve.model.prior import Prior
from otsolve.model.project import Project
from otsolve.model.results.maxent import MaxentFit
from otsolve.model.results.ur import Morpheme, Ur, UrFit
from otsolve.model.tableaux import Tableaux
from otsolve.selection.distribution import Distribution
from otsolve.selection.frequencies import shares

UR_PRIOR = Prior(sigma2=100_000, bias=0.001)
"""A word is wrong with a probability of a few λ, and an unopposed weight rises to λσ² = 100."""

_RAISED_MEAN = 400.0
"""Lets a constraint outweigh several others that are at λσ²."""

_TIGHT = 1e-6
_MISSED = 0.05


@with_search_options
def learn_urs(
    project: Project,
    prior: Prior | None = None,
    *,
    tokens: bool = False,
    **options: Unpack[SearchKeywords],
) -> UrFit:
    """The weights and the lexicon that best fit a project's words.

    Args:
        project: The words, and the source of their candidates.
        prior: The penalties on the weights. The paper's is ``Prior(sigma2=46, bias=1)``. The
            default is ``UR_PRIOR``, with a higher μ for the constraints that no word violates if
            the rich-base test shows that they need it.
        tokens: Count each word as often as it was heard, and not once.
        options: As for ``fit_maxent``. The seed also draws the sample of a large rich base.

    >>> from otsolve.formats.project.reader import read_project
    >>> bush = learn_urs(read_project("examples/turkish.toml")).lexicon[0]
    >>> [(ur.form, round(ur.contexts["bush-PL"], 2)) for ur in bush.urs]
    [('mat', 0.0), ('mad', 1.0)]
    """
    lexicon = Lexicon(project)
    observed = lexicon.observed()
    tableaux = observed.tableaux
    seed = SearchOptions(**options).seed
    search = partial(fit_maxent, normalize=not tokens, **options)
    fit = search(tableaux, prior or UR_PRIOR)
    base = try_base(lexicon, observed, fit.weights, SIZE, seed)
    leaks = [gap.constraint for gap in base.gaps if gap.probability > _TIGHT and not prior]
    if leaks:
        raised = dict.fromkeys((gap.constraint for gap in base.gaps), _RAISED_MEAN)
        fit = search(tableaux, replace(UR_PRIOR, mu_of=raised))
        base = try_base(lexicon, observed, fit.weights, SIZE, seed)
    weights = weights_of(tableaux, fit.weights)
    distribution = MaxentGrammar(fit.weights).probabilities(tableaux)
    return UrFit(
        converged=fit.converged,
        notes=(*_notes(fit, lexicon, leaks), *_misfits(tableaux, distribution)),
        weights=fit.weights,
        log_likelihood=fit.log_likelihood,
        objective=fit.objective,
        prior=fit.prior,
        certificate=fit.certificate,
        changes=tuple(lexicon.gen.changes()),
        candidates=len(tableaux.outputs),
        lexicon=tuple(_morphemes(lexicon, observed, weights, distribution)),
        rich_base=base,
        predictions=distribution.predictions(),
    )


def ur_tableaux(project: Project) -> Tableaux:
    """A tableau for each of a project's words, with UR constraints and the URs as hidden structure.

    >>> from otsolve.formats.project.reader import read_project
    >>> ur_tableaux(read_project("examples/dutch.toml")).hidden[:2]
    ('/mat/ [mat]', '/mat/ [mad]')
    """
    lexicon = Lexicon(project)
    contest = lexicon.observed()
    labels = list(map(lexicon.label, contest.inputs))
    parses = zip(contest.input_of.tolist(), contest.parses or contest.tableaux.outputs, strict=True)
    return replace(contest.tableaux, hidden=tuple(f"{labels[i]} [{parse}]" for i, parse in parses))


def _morphemes(
    lexicon: Lexicon, observed: WordTableaux, weights: Floats, distribution: Distribution
) -> Iterator[Morpheme]:
    """Each UR's probability in a word is the total of the inputs that have it."""
    of_inputs = np.bincount(
        observed.input_of, np.exp(distribution.of_candidates), len(observed.inputs)
    )
    contexts = {
        meaning: {form: dict[str, float]() for form in entry.urs}
        for meaning, entry in lexicon.entries.items()
    }
    words = list(lexicon.words.items())
    for urs, word, probability in zip(
        observed.inputs, observed.word_of.tolist(), of_inputs.tolist(), strict=True
    ):
        label, meanings = words[word]
        for meaning, form in zip(meanings, urs, strict=True):
            found = contexts[meaning][form]
            found[label] = min(1.0, found.get(label, 0) + probability / meanings.count(meaning))
    for meaning, entry in lexicon.entries.items():
        yield Morpheme(
            meaning,
            tuple(
                Ur(
                    lexicon.gen.spell(form),
                    lexicon.constraints.names[column],
                    float(weights[column]),
                    fmean(found.values()),
                    found,
                )
                for (form, found), column in zip(
                    contexts[meaning].items(), entry.columns, strict=True
                )
            ),
        )


def _notes(fit: MaxentFit, lexicon: Lexicon, leaks: list[str]) -> Iterator[str]:
    if not fit.converged:
        yield fit.notes[0]
    if free := list(lexicon.gen.changes(unpunished=True)):
        yield f"No faithfulness constraint charges for the changes {', '.join(free)}."
    if leaks:
        yield (
            f"The bias alone left {', '.join(leaks)} too weak for a rich base, so the constraints "
            f"that no word violates were given the prior mean μ = {_RAISED_MEAN:g}."
        )


def _misfits(tableaux: Tableaux, distribution: Distribution) -> Iterator[str]:
    observed = shares(tableaux)
    errors = np.where(observed > 0, np.abs(observed - np.exp(distribution.of_forms)), 0)
    missed = np.unique(tableaux.forms.tableau[errors > _MISSED])
    if missed.size:
        worst = tableaux.inputs[tableaux.forms.tableau[errors.argmax()]]
        yield (
            f"The grammar is off by more than {_MISSED:g} on {missed.size:,} of {len(tableaux):,} "
            f'words, most of all on "{worst}". Either no constraint tells their candidates apart, '
            "or the prior is too strong."
        )
