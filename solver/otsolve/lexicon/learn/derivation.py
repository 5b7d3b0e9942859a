"""What a grammar derives from one UR, what it only lists, and which words stand in its way."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from otsolve.lexicon.learn.grammar import UNLIKELY, LexicalGrammar
from otsolve.lexicon.learn.language import OvertForm
from otsolve.lexicon.learn.likelihood import expected_violations
from otsolve.lexicon.learn.mappings import (
    Trial,
    best_urs,
    by_morpheme,
    is_derived,
    log_probabilities,
    outvoted,
    regular,
    trial,
    witnesses,
)
from otsolve.model.arrays import Floats
from otsolve.model.results.lexicon.ur import Alternation, ExceptionalWord, UnderivedWord

_MARGIN = 20.0


class Derivability:
    """A grammar's account of the alternations in its language.

    Attributes:
        urs: The one UR of each morpheme, or the one that would do best alone.
        underived: The morphemes that alternate, though not as the grammar has it from that UR.
        missed: The words that the grammar gets wrong, even with all the URs that it lists.
    """

    def __init__(self, grammar: LexicalGrammar) -> None:
        self.grammar, self._language, lexicon = grammar, grammar.language, grammar.lexicon
        self._singles, forms = lexicon.singles, by_morpheme(grammar.language.forms)
        wrong = [f for f, joint in grammar.sources.items() if f.is_missed(sum(joint))]
        self.missed = list(dict.fromkeys(form.word.label for form in wrong))
        self._exceptions = outvoted(self._language, wrong, grammar.own)
        self._witnesses = {
            m: witnesses(m, regular(m, forms[m], self._exceptions))
            for m in forms
            if self._alternates(m)
        }
        choices = {meaning: list(lexicon.urs[meaning]) for meaning in self._witnesses}
        self._best = best_urs(self._language, choices, self._witnesses, self._singles, grammar.own)
        self.urs = {m: next(iter(urs)) for m, urs in lexicon.urs.items()}
        self.urs |= {meaning: ur for meaning, (ur, _) in self._best.items()}
        self.underived = [m for m, (_, chances) in self._best.items() if not is_derived(m, chances)]

    def alternations(self) -> Iterator[Alternation]:
        """Each change that the grammar makes to a UR, and then each difference that it does not."""
        gen, underived = self._language.gen, set(self.underived)
        found: dict[tuple[bool, str], dict[str, None]] = {}
        for meaning in self._best:
            heard = list(self._language.allomorphs[meaning])
            derived = meaning not in underived
            pairs = [(self.urs[meaning], form) for form in heard]
            for pair in pairs if derived else list(combinations(heard, 2)) or pairs:
                for difference in gen.differences(*pair):
                    sounds = list(map(gen.spell, difference))
                    change = " → ".join(sounds) if derived else " ~ ".join(sorted(sounds))
                    found.setdefault((derived, change), {})[meaning] = None
        for derived, change in sorted(found, key=lambda key: (not key[0], -len(found[key]))):
            yield Alternation(change, derived, tuple(found[derived, change]))

    def underived_words(self) -> Iterator[UnderivedWord]:
        """For each morpheme that is not derived, the word that its best UR does worst on."""
        for meaning in self.underived:
            ur, chances = self._best[meaning]
            worst = max(chances, key=lambda form: round(form.share - chances[form], 3))
            form, urs = trial(worst, self._singles, meaning, ur)
            label, instead = self._language.label(urs), self._rival((form, urs), self.grammar)
            yield UnderivedWord(
                meaning, form.word.label, form.output, label, chances[form], instead
            )

    def exceptions(self) -> Iterator[ExceptionalWord]:
        """The words that a markedness constraint gets wrong, or would if it were strong enough."""
        yield from self._outvoted()
        for column, (broken, meanings) in self._held_back().items():
            raised = LexicalGrammar(self.grammar.lexicon, self._raised(column))
            for each in broken:
                yield self._exception(each, column, raised, meanings)

    def _alternates(self, meaning: str) -> bool:
        forms = {*self._language.allomorphs[meaning], *self.grammar.lexicon.urs[meaning]}
        return len(forms) > 1

    @cached_property
    def _markedness(self) -> list[int]:
        own = self._language.gen.constraints
        return [c for c, faithful in enumerate(own.faithful("learning URs")) if not faithful]

    def _tried(self, forms: Iterable[OvertForm], weights: Floats) -> list[tuple[Trial, float]]:
        """The forms that do not vary, each with its probability from single URs."""
        trials = [trial(form, self._singles) for form in forms if form.share == 1]
        chances = np.exp(log_probabilities(self._language, trials, weights))
        return list(zip(trials, chances.tolist(), strict=True))

    def _outvoted(self) -> Iterator[ExceptionalWord]:
        """The words that lose to a constraint which the other words support."""
        language, weights = self._language, self.grammar.own
        for form in filter(self._exceptions.__contains__, language.forms):
            urs, roots = form.source, form.word.roots
            lattices = language.parses(urs, roots, form.target), language.lattice(urs, roots)
            heard, predicted = expected_violations(lattices, weights)
            costs = (weights * (heard - predicted))[self._markedness]
            if costs.max(initial=0) > UNLIKELY:
                column = self._markedness[costs.round(3).argmax()]
                yield self._exception((form, urs), column, self.grammar, [])

    def _held_back(self) -> dict[int, tuple[list[Trial], list[str]]]:
        """The words that a stronger constraint would spoil, and the morphemes that it would derive.

        Where several would derive a morpheme, it goes with those that spoil the fewest words.
        """
        language = self._language
        choices = {meaning: language.possible(meaning) for meaning in self.underived}
        tried = self._tried(language.forms if choices else (), self.grammar.own)
        right = [form for (form, _), chance in tried if not form.is_missed(chance)]
        broken, gained = dict[int, list[Trial]](), dict[str, list[int]]()
        for column in self._markedness:
            weights = self._raised(column)[: self.grammar.lexicon.own]
            best = best_urs(language, choices, self._witnesses, self._singles, weights)
            if derived := [m for m, (_, chances) in best.items() if is_derived(m, chances)]:
                broken[column] = [t for t, p in self._tried(right, weights) if t[0].is_missed(p)]
                for meaning in derived:
                    gained.setdefault(meaning, []).append(column)
        found: dict[int, tuple[list[Trial], list[str]]] = {}
        for meaning, columns in gained.items():
            fewest = min(len(broken[column]) for column in columns)
            for column in columns:
                if len(broken[column]) == fewest:
                    found.setdefault(column, (broken[column], []))[1].append(meaning)
        return found

    def _raised(self, column: int) -> Floats:
        """The weights, with one constraint above all the others together."""
        weights = self.grammar.weights.copy()
        weights[column] = 2 * np.abs(self.grammar.own).sum() + _MARGIN
        return weights

    def _exception(
        self, tried: Trial, column: int, grammar: LexicalGrammar, meanings: Sequence[str]
    ) -> ExceptionalWord:
        form, name = tried[0], self.grammar.lexicon.constraints.names[column]
        instead = self._rival(tried, grammar)
        return ExceptionalWord(form.word.label, form.output, name, instead, tuple(meanings))

    def _rival(self, tried: Trial, grammar: LexicalGrammar) -> str:
        """The likeliest form of an input other than the one that was heard, if there is any."""
        form, urs = tried
        if not (lattice := self._language.lattice(urs, form.word.roots)):
            return ""
        rivals = (text for text, _ in grammar.outputs(lattice, UNLIKELY))
        hidden = self._language.gen.hidden
        return next(
            (self._language.gen.overt(t) for t in rivals if not form.sounds_like(t, hidden)), ""
        )
