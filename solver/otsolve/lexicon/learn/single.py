"""The search for one UR for each morpheme, and for the morphemes that no one UR will do for.

The weights are first fitted with every morpheme's UR summed out, from several starts:

    Π over morphemes  Σ over its URs  Π over its words  p(word | that UR)

The other morphemes of a word stand as they are heard, so the work grows with the sum of the
morphemes' choices and not with their product. Then the lexicon and the weights are improved in turn
(Viterbi training), and the morphemes whose URs do worst are given up, until the rest do well. But
first, words that the majority outvotes are set aside as exceptions, so that one loanword does not
cost a language its alternations.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, zip_longest
from statistics import fmean

import numpy as np

from otsolve.lexicon.learn.language import RATE_ERROR, LearningData, OvertForm
from otsolve.lexicon.learn.likelihood import LexiconLikelihood, SumTerm
from otsolve.lexicon.learn.mappings import (
    Singles,
    Trial,
    best_urs,
    by_morpheme,
    failures,
    is_derived,
    log_probabilities,
    outvoted,
    regular,
    trial,
    varies,
    witnesses,
)
from otsolve.maxent.optimize.newton import minimise
from otsolve.maxent.optimize.options import SearchOptions
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.search import search
from otsolve.model.arrays import Floats
from otsolve.phonology.inventory import Form
from otsolve.runtime.progress import report

Count = Callable[[OvertForm], float]
"""How many times a form counts in a fit."""

_SAMPLE = 400
"""About how many forms the search explores with. All of them then settle its best analysis."""

_ROUGH, _FINE = 1e-2, 1e-4
"""The tolerances of the fits with the URs summed out, and with the URs chosen."""

_EFFORT = 3000
"""Once the rounds so far have gone over this many forms, no further start is followed up."""

_ROUNDS = 40
_WORST = 0.8
"""The morphemes that are given up together do at least this share as badly as the worst."""


@dataclass(frozen=True)
class SingleUrs:
    """A lexicon without the morphemes that were given up, and the weights that go with it.

    Attributes:
        listed: Those morphemes.
        excepted: The forms that were left out of the fit, as exceptions.
        faults: How many there are of both, and of other forms that are missed.
    """

    singles: Singles
    weights: Floats
    listed: frozenset[str] = frozenset()
    excepted: frozenset[OvertForm] = frozenset()
    faults: int = 0


def single_urs(
    language: LearningData,
    penalty: Penalty,
    options: SearchOptions,
    count: Count,
    listed: frozenset[str],
) -> SingleUrs:
    """The analysis with the fewest faults that was found. The ``listed`` morphemes get no UR."""
    possible = {m: language.possible(m) for m in language.allomorphs if m not in listed}
    fixed = {m: urs[0] for m, urs in possible.items() if len(urs) == 1}
    choices = {m: urs for m, urs in possible.items() if len(urs) > 1}
    learner = partial(_Search, language, penalty, options, count, choices)
    sample = _sample(language)
    best = learner(sample).explore(SingleUrs(fixed, np.ones(len(penalty.mu)), listed))
    everything = learner(language.forms)
    if len(sample) < len(language.forms):
        best = everything.settle(best)
    return everything.completed(best)


def _sample(language: LearningData) -> list[OvertForm]:
    """The forms of some roots, taken in turn from each kind of alternation."""
    if len(language.forms) <= _SAMPLE:
        return language.forms
    forms, kinds = by_morpheme(language.forms), dict[frozenset[object], list[str]]()
    for meaning, heard in language.allomorphs.items():
        if meaning in language.roots and heard:
            first, *others = heard
            changes = (
                change for form in others for change in language.gen.differences(first, form)
            )
            kind: frozenset[object] = frozenset(changes) or frozenset(first[-1:])
            kinds.setdefault(kind, []).append(meaning)
    sample: dict[OvertForm, None] = {}
    for meaning in filter(None, chain(*zip_longest(*kinds.values()))):
        if len(sample) < _SAMPLE:
            sample |= dict.fromkeys(witnesses(meaning, forms[meaning]))
    return list(sample)


class _Search:
    """The steps of the search, over some of a language's forms."""

    def __init__(
        self,
        language: LearningData,
        penalty: Penalty,
        options: SearchOptions,
        count: Count,
        choices: Mapping[str, Sequence[Form]],
        forms: Sequence[OvertForm],
    ) -> None:
        self._language, self._penalty, self._options = language, penalty, options
        self._count, self._forms, self._forms_of = count, forms, by_morpheme(forms)
        self._choices = {m: urs for m, urs in choices.items() if m in self._forms_of}
        self._witnesses = {m: witnesses(m, self._forms_of[m]) for m in self._choices}
        self._spent = 0

    def explore(self, start: SingleUrs) -> SingleUrs:
        """The best of the analyses that the starts lead to, or the first with no fault."""
        best = self._best_from(start, start.singles)
        # With the other morphemes as they are heard, a UR may be chosen that fails beside theirs.
        while best.faults and self._choices and self._spent < _EFFORT:
            again = self._best_from(start, best.singles)
            if again.faults >= best.faults:
                break
            best = again
        return best

    def settle(self, state: SingleUrs) -> SingleUrs:
        """Improve the lexicon and the weights in turn, and give up the URs that will not do."""
        readmitted, fitted = set[str](), list[Singles]()
        for done in range(_ROUNDS):
            chosen = self._choose(state, readmitted)
            if chosen.singles in fitted[-2:]:  # two lexicons may each favour the other
                culprits, missed = self._culprits(state)
                state = replace(state, faults=len(state.listed) + len(state.excepted) + len(missed))
                if not culprits:
                    return state
                excepted = state.excepted | outvoted(self._language, missed, state.weights)
                if len(state.excepted) < len(excepted) < len(self._forms) / 2:
                    chosen = replace(state, excepted=excepted)
                else:
                    chosen = _giving_up(state, culprits)
                fitted.clear()
            state = self._fit(chosen)
            fitted.append(state.singles)
            self._spent += len(self._forms)
            report("rounds", done + 1)
        return replace(state, faults=len(self._forms))

    def completed(self, state: SingleUrs) -> SingleUrs:
        """An analysis under which GEN can make every form."""
        while impossible := {
            meaning
            for form, urs in (trial(form, state.singles) for form in self._forms)
            if not self._language.parses(urs, form.word.roots, form.target)
            for meaning, ur, own in zip(form.word.meanings, urs, form.source, strict=True)
            if ur != own
        }:
            state = _giving_up(state, impossible)
        return state

    def _best_from(self, start: SingleUrs, singles: Singles) -> SingleUrs:
        groups = [(-1.0, terms) for terms in self._alternatives(start, singles) if terms]
        options = replace(self._options, tolerance=_ROUGH)
        starts = [start.weights]
        if groups:
            basins = search(self._likelihood(groups), self._penalty, options, {})
            starts = [basin.minimum.point.weights for basin in basins]
        found = []
        for weights in starts:
            found.append(self.settle(replace(start, singles=singles, weights=weights)))
            if not found[-1].faults or self._spent >= _EFFORT:
                break
        return min(found, key=lambda state: state.faults)

    def _alternatives(self, start: SingleUrs, singles: Singles) -> Iterator[list[SumTerm]]:
        """For each morpheme, the likelihood of its words under each UR that can make them all."""
        for meaning, urs in self._choices.items():
            forms = self._witnesses[meaning]
            terms = (self._term([trial(f, singles, meaning, ur) for f in forms]) for ur in urs)
            yield list(filter(None, terms))
        witnessed = set(chain(*self._witnesses.values()))
        for form in self._judged(start):
            if form not in witnessed and (term := self._term([trial(form, singles)])):
                yield [term]

    def _term(self, trials: Sequence[Trial]) -> SumTerm | None:
        """The likelihood of some forms, unless GEN cannot make them all."""
        powers = []
        for form, urs in trials:
            if not (parses := self._language.parses(urs, form.word.roots, form.target)):
                return None
            count = self._count(form)
            powers += [(parses, count), (self._language.lattice(urs, form.word.roots), -count)]
        return SumTerm(powers)

    def _likelihood(self, groups: Sequence[tuple[float, Sequence[SumTerm]]]) -> LexiconLikelihood:
        return LexiconLikelihood(groups, sum(map(self._count, self._forms)))

    def _judged(self, state: SingleUrs) -> list[OvertForm]:
        """The forms, less the exceptions and those whose rates are left to a choice among URs."""
        return [
            form
            for form in self._forms
            if form not in state.excepted
            and not any(m in state.listed and varies(m, form) for m in form.word.meanings)
        ]

    def _fit(self, state: SingleUrs) -> SingleUrs:
        terms = (self._term([trial(form, state.singles)]) for form in self._judged(state))
        if not (groups := [(-1.0, [term]) for term in terms if term]):
            return state
        likelihood, steps = self._likelihood(groups), self._options.max_iterations
        minimum = minimise(likelihood, self._penalty, state.weights, _FINE, steps)
        return replace(state, weights=minimum.point.weights)

    def _choose(self, state: SingleUrs, readmitted: set[str]) -> SingleUrs:
        """The best URs of the roots, and then of each affix. One that was given up may return."""
        singles, listed = dict(state.singles), set(state.listed)
        undecided = [m for m in self._choices if m not in listed & readmitted]
        witnessed = {m: regular(m, self._witnesses[m], state.excepted) for m in undecided}
        roots = [m for m in undecided if m in self._language.roots]
        for some in roots, *([m] for m in undecided if m not in self._language.roots):
            choices = {meaning: self._choices[meaning] for meaning in some}
            best = best_urs(self._language, choices, witnessed, singles, state.weights)
            for meaning, (ur, probabilities) in best.items():
                if meaning in listed and is_derived(meaning, probabilities):
                    listed.remove(meaning)
                    readmitted.add(meaning)
                if meaning not in listed:
                    singles[meaning] = ur
        return replace(state, singles=singles, listed=frozenset(listed))

    def _culprits(self, state: SingleUrs) -> tuple[set[str], list[OvertForm]]:
        """The morphemes to give up next, and the forms that are missed."""
        forms = self._judged(state)
        trials = [trial(form, state.singles) for form in forms]
        chances = np.exp(log_probabilities(self._language, trials, state.weights)).tolist()
        missed = {f: p for f, p in zip(forms, chances, strict=True) if f.is_missed(p)}
        blames = {
            meaning: self._blame(meaning, state, {form: missed[form] for form in own})
            for meaning, own in by_morpheme(missed).items()
            if meaning in self._choices and meaning not in state.listed
        }
        least = max(RATE_ERROR, _WORST * max(blames.values(), default=0))
        culprits = set()
        unexplained = set(missed)
        for meaning in sorted(blames, key=lambda meaning: -round(blames[meaning], 3)):
            if blames[meaning] >= least and not unexplained.isdisjoint(self._forms_of[meaning]):
                culprits.add(meaning)
                unexplained.difference_update(self._forms_of[meaning])
        return culprits, list(missed)

    def _blame(self, meaning: str, state: SingleUrs, missed: Mapping[OvertForm, float]) -> float:
        """What listing a morpheme would add to the probability of the words that it spoils."""
        trials = [
            trial(form, state.singles, meaning, form.source[form.word.meanings.index(meaning)])
            for form in missed
        ]
        listed = np.exp(log_probabilities(self._language, trials, state.weights)).tolist()
        gains = {
            form: 1.0 if varies(meaning, form) or (after and not before) else after - before
            for (form, before), after in zip(missed.items(), listed, strict=True)
        }
        groups = failures(meaning, self._forms_of[meaning], missed)
        return max((fmean(gains[form] for form in group) for group in groups), default=0)


def _giving_up(state: SingleUrs, meanings: set[str]) -> SingleUrs:
    singles = {meaning: ur for meaning, ur in state.singles.items() if meaning not in meanings}
    return replace(state, singles=singles, listed=state.listed | meanings)
