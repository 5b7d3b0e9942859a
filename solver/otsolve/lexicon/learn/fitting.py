"""Fitting the weights of a grammar and its UR constraints (Jesney, Pater and Staubs 2009, part 2).

The fit is MaxEnt with hidden structure. A bias for everything else over faithfulness keeps the
grammar from leaving to the lexicon what it could explain itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import prod
from operator import attrgetter

import numpy as np

from otsolve.lexicon.learn.base import SIZE, BaseSample, base_of
from otsolve.lexicon.learn.derivation import Derivability
from otsolve.lexicon.learn.grammar import LexicalGrammar
from otsolve.lexicon.learn.language import LearningData, OvertForm
from otsolve.lexicon.learn.lexicon import UrLexicon, ur_in
from otsolve.lexicon.learn.likelihood import LexiconLikelihood, SumTerm
from otsolve.lexicon.learn.mappings import Singles, by_morpheme
from otsolve.lexicon.learn.richness import find_gaps
from otsolve.lexicon.learn.single import Count, single_urs
from otsolve.maxent.optimize.newton import certificate, minimise
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.search import search
from otsolve.model.arrays import Floats, Ints
from otsolve.model.prior import Prior
from otsolve.model.results.lexicon.ur import Gap, UrModel
from otsolve.model.results.variation.maxent import Certificate
from otsolve.runtime.errors import require_choice

UR_PRIOR = Prior(sigma2=100_000, bias=0.001)
"""A word is wrong with a probability of a few λ, and an unopposed weight rises to λσ² = 100."""

RAISED_MEAN = 400.0
"""Lets a constraint outweigh several others that are at λσ²."""

_TIGHT = 1e-6
_RESTARTED = 500
"""Up to so many inputs, morphemes that were given up are worth a search from every start."""


@dataclass(frozen=True)
class FittedLexicon:
    """A grammar at an optimum, and its gaps over a rich base.

    Attributes:
        excepted: The words that were left out of the fit, as exceptions.
        leaks: The gaps for whose sake the default prior was changed.
    """

    grammar: LexicalGrammar
    prior: Prior
    log_likelihood: float
    objective: float
    converged: bool
    certificate: Certificate
    base: BaseSample
    gaps: tuple[Gap, ...]
    excepted: tuple[str, ...]
    leaks: tuple[str, ...] = ()


def fit_lexicon(
    language: LearningData, prior: Prior | None, urs: UrModel, tokens: bool, options: SearchOptions
) -> FittedLexicon:
    """The lexicon and the weights that best fit a language's words."""
    require_choice(urs, UrModel, "urs")
    count = attrgetter("frequency" if tokens else "share")
    used, lexicon = prior or UR_PRIOR, UrLexicon(language)
    if urs == "single":
        fitter, fitted = _fit_single(lexicon, used, count, options)
    else:
        fitter = _Fitter(lexicon, count, options, restart=True)
        fitted = fitter.fit(used)
    leaks = tuple(gap.constraint for gap in fitted.gaps if gap.probability > _TIGHT)
    if prior or not leaks:
        return fitted
    raised = replace(UR_PRIOR, mu_of={gap.constraint: RAISED_MEAN for gap in fitted.gaps})
    return replace(fitter.fit(raised, fitted.grammar.weights), leaks=leaks)


def _fit_single(
    allomorphs: UrLexicon, prior: Prior, count: Count, options: SearchOptions
) -> tuple["_Fitter", FittedLexicon]:
    """The search for single URs, and then the paper's model for the morphemes that it gave up.

    Choosing among their URs puts new demands on the weights, so other URs may then fail too.
    """
    language, own = allomorphs.language, np.arange(allomorphs.own)
    penalty = _part(Penalty.of(prior, allomorphs.constraints), own)
    found = single_urs(language, penalty, options, count, _named_in(prior))

    def fit(singles: Singles, weights: Floats) -> tuple[_Fitter, FittedLexicon]:
        lexicon = UrLexicon(language, {meaning: [ur] for meaning, ur in singles.items()})
        fitter = _Fitter(lexicon, count, options, restart=False, excepted=found.excepted)
        lexical = np.ones(len(lexicon.constraints) - lexicon.own)
        return fitter, fitter.fit(prior, np.append(weights, lexical))

    regular = by_morpheme(form for form in language.forms if form not in found.excepted)
    listable = {meaning for meaning in regular if len(language.listed(meaning)) > 1}
    fitter, fitted = fit(found.singles, found.weights)
    while found.listed:
        singles = fitted.grammar.lexicon.singles
        failed = {m for m in Derivability(fitted.grammar).underived if m in listable}
        if failed.isdisjoint(singles):
            break
        rest = {meaning: ur for meaning, ur in singles.items() if meaning not in failed}
        if (wider := fit(rest, fitted.grammar.own))[1].log_likelihood <= fitted.log_likelihood:
            break
        fitter, fitted = wider
    return fitter, fitted


class _Fitter:
    """The paper's objective for one lexicon. Only URs that have a rival enter the likelihood."""

    def __init__(
        self,
        lexicon: UrLexicon,
        count: Count,
        options: SearchOptions,
        restart: bool,
        excepted: frozenset[OvertForm] = frozenset(),
    ) -> None:
        lexicon.enforce_inputs()
        self._lexicon, self._options = lexicon, options
        rivals = [c for urs in lexicon.urs.values() if len(urs) > 1 for c in urs.values()]
        words = lexicon.language.words.values()
        inputs = sum(prod(len(lexicon.urs[m]) for m in word.meanings) for word in words)
        self._restart = restart or (bool(rivals) and inputs <= _RESTARTED)
        self._columns = np.array([*range(lexicon.own), *rivals])
        self._excepted = tuple(
            form.word.label for form in lexicon.language.forms if form in excepted
        )
        groups = _groups(lexicon, count, excepted, {column: n for n, column in enumerate(rivals)})
        observations = sum(map(count, lexicon.language.forms))
        self._likelihood = LexiconLikelihood(groups, observations, len(rivals))
        self._base = base_of(lexicon, SIZE, options.seed)

    def fit(self, prior: Prior, start: Floats | None = None) -> FittedLexicon:
        """The optimum nearest to ``start`` or, with restarts, the best from every start."""
        whole, options = Penalty.of(prior, self._lexicon.constraints), self._options
        likelihood, penalty = self._likelihood, _part(whole, self._columns)
        starts = {} if start is None else {"near": start[self._columns]}
        if self._restart:
            best = search(likelihood, penalty, options, starts)[0].minimum
        else:
            steps = options.max_iterations
            best = minimise(likelihood, penalty, starts["near"], options.tolerance, steps)
        weights = _unopposed(whole)
        weights[self._columns] = best.point.weights
        grammar = LexicalGrammar(self._lexicon, weights)
        return FittedLexicon(
            grammar,
            prior,
            0.0 - best.point.loss.value,
            best.point.loss.value + whole.at(weights),
            best.converged,
            certificate(best, likelihood, penalty),
            self._base,
            find_gaps(grammar, self._base),
            self._excepted,
        )


def _groups(
    lexicon: UrLexicon, count: Count, excepted: frozenset[OvertForm], numbers: dict[int, int]
) -> Iterator[tuple[float, list[SumTerm]]]:
    """Each form's probability is the sum over its parses, over the sum over all the candidates."""
    language = lexicon.language
    for label, forms in language.heard.items():
        if not forms or not excepted.isdisjoint(forms):
            continue
        word = language.words[label]
        inputs = [
            (urs, [numbers[c] for c in rivals]) for urs, rivals in lexicon.inputs(word.meanings)
        ]
        sums = [(sum(map(count, forms)), [language.lattice(urs, word.roots) for urs, _ in inputs])]
        sums += [
            (-count(form), [language.parses(urs, word.roots, form.target) for urs, _ in inputs])
            for form in forms
        ]
        for coefficient, lattices in sums:
            pairs = zip(lattices, inputs, strict=True)
            yield coefficient, [SumTerm([(each, 1)], rivals) for each, (_, rivals) in pairs if each]


def _named_in(prior: Prior) -> frozenset[str]:
    """The morphemes whose UR constraints a prior speaks of."""
    named = prior.sigma2_of, prior.mu_of, prior.lower_of, prior.upper_of, prior.fixed
    return frozenset(ur_in(name)[0] for names in named for name in names) - {""}


def _part(penalty: Penalty, columns: Ints) -> Penalty:
    arrays = {name: a[columns] for name, a in vars(penalty).items() if isinstance(a, np.ndarray)}
    return replace(penalty, **arrays)


def _unopposed(penalty: Penalty) -> Floats:
    """The weights at which the penalty alone is least."""
    pull = -np.sign(penalty.bias) * np.maximum(np.abs(penalty.bias) - penalty.l1, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return penalty.confine(penalty.mu + np.where(pull, pull / penalty.precision, 0))
