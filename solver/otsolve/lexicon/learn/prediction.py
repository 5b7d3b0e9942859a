"""How a learned grammar pronounces new words (Jesney, Pater and Staubs 2009, (13)–(14))."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from otsolve.lexicon.learn.generated import Generated
from otsolve.lexicon.learn.grammar import FEW, UNLIKELY, Chosen, LexicalGrammar, UrChoices
from otsolve.lexicon.learn.language import LearningData, OvertForm
from otsolve.lexicon.learn.lexicon import enforce_inputs
from otsolve.lexicon.learn.mappings import by_morpheme, witnesses
from otsolve.lexicon.learn.stems import Stems
from otsolve.lexicon.words import GlossedWord, Variant
from otsolve.model.project import ROOT, Project, Word, roots_of, split_meanings, split_morphemes
from otsolve.model.results.lexicon.ur import Pronunciation, StemUr, WordPredictions
from otsolve.phonology.inventory import Form
from otsolve.runtime.errors import InputError, naming, require, suggestion


def predict_words(
    project: Project,
    weights: Mapping[str, float],
    words: Sequence[str],
    *,
    heard: Sequence[Word] = (),
) -> WordPredictions:
    """The probability of each pronunciation of some words.

    Args:
        project: The language.
        weights: A weight for every constraint, as ``learn_urs`` gives.
        words: Each morpheme is a meaning, or else a UR, as in ``bad-PL``. Between slashes it is
            always a UR. In brackets, as in ``[bat]-PL``, it is a new stem as it sounds alone.
        heard: Words that each have one new stem, whose meaning ``words`` may then use.

    >>> from otsolve import learn_urs, read_project
    >>> dutch = read_project("examples/dutch.toml")
    >>> weights = learn_urs(dutch).weights
    >>> predict_words(dutch, weights, ["/bad/"]).predictions[0].output
    'bat'
    >>> [(s.ur, round(s.probability, 1)) for s in predict_words(dutch, weights, ["[pat]-PL"]).stems]
    [('pat', 0.5), ('pad', 0.5)]
    """
    require(words and not isinstance(words, str), "words", "a list of at least one word")
    language = LearningData(project)
    speaker = Speaker(LexicalGrammar.of(language, weights), heard)
    inputs = {word: speaker.inputs(word, speaker.read(word)) for word in words}
    lattices = (language.lattice(each.urs, each.roots) for some in inputs.values() for each in some)
    least = 0 if sum(lattice.count() for lattice in lattices) <= FEW else UNLIKELY
    predictions = (
        Pronunciation(word, language.gen.overt(text), probability, language.label(urs))
        for word, some in inputs.items()
        for text, probability, urs in speaker.grammar.forms(some, least)
    )
    return WordPredictions(tuple(predictions), tuple(speaker.stems()))


class Morphemes(NamedTuple):
    """A word to pronounce: each morpheme's meaning, or else its UR, and which are roots."""

    parts: Sequence[str | Form]
    roots: frozenset[int]


class Speaker:
    """A grammar that has heard its language's words, and perhaps some with new stems.

    It is as unsure of a stem's UR as the forms of that stem leave it. The exception is a grammar
    that derives no alternation from a single UR, as in the paper's model: that keeps to its URs.
    """

    def __init__(self, grammar: LexicalGrammar, heard: Sequence[Word] = ()) -> None:
        self.grammar, self._language = grammar, grammar.language
        self._singles, self._roots = grammar.lexicon.singles, set(grammar.language.roots)
        self._posteriors: dict[str, dict[Form, float]] = {}
        self._new: list[str] = []
        self._hear(heard)

    def read(self, word: str) -> Morphemes:
        """A word as it is typed."""
        require(word.strip(), "words", "a list with no blank word")
        parts, slashes = list[str | Form](), 0
        pieces = split_meanings(word.replace(ROOT, ""))
        for typed, morpheme in zip(pieces, split_morphemes(word.replace(ROOT, "")), strict=True):
            spelled, slashes = slashes % 2 or "/" in typed, slashes + typed.count("/")
            if not spelled and not self._knows(typed) and {"[", "]"} & set(typed):
                require(typed == f"[{morpheme}]", "words", "in brackets one stem at a time")
                self._hear([Word(typed, morpheme)])
            if not spelled and self._knows(typed):
                parts.append(typed)
                continue
            try:
                parts += self._language.gen.read([morpheme])
            except InputError as error:
                nearest = suggestion(typed, [*self.grammar.lexicon.urs, *self._new])
                cause = error if spelled else f'there is no morpheme "{typed}"{nearest}'
                raise InputError(f'word "{word}": {cause}', "words") from None
        marked = [n for n, piece in enumerate(split_meanings(word)) if ROOT in piece]
        known = [n for n, part in enumerate(parts) if part in self._roots]
        given = [n for n, part in enumerate(parts) if not isinstance(part, str)]
        return Morphemes(parts, frozenset(marked or known or given[:1] or [0]))

    def inputs(self, label: str, word: Morphemes) -> list[Chosen]:
        """The inputs of a word, each with its probability."""
        options = list(map(self._entries, word.parts))
        enforce_inputs({label: prod(map(len, options))})
        guesses = list(product(*options))
        asked = [UrChoices(label, [entry for entry, _ in guess], word.roots) for guess in guesses]
        inputs = [
            each._replace(probability=each.probability * prod(chance for _, chance in guess))
            for guess, chosen in zip(guesses, self.grammar.choose(asked), strict=True)
            for each in chosen
        ]
        if not (total := sum(each.probability for each in inputs)):
            gen = self._language.gen
            assert isinstance(gen, Generated), "a listed tableau is never empty"
            raise InputError(
                f'word "{label}": no candidate meets {gen.conditions} (correct the form, or allow '
                "more under [changes])",
                "words",
            )
        return [each._replace(probability=each.probability / total) for each in inputs]

    def stems(self) -> Iterator[StemUr]:
        """The possible URs of the new stems, and of the others so far whose URs are in doubt."""
        spell = self._language.gen.spell
        for meaning, posterior in self._posteriors.items():
            likely = {ur: chance for ur, chance in posterior.items() if chance >= UNLIKELY}
            if meaning in self._new or len(likely) > 1:
                yield from (StemUr(meaning, spell(ur), chance) for ur, chance in likely.items())

    def _knows(self, meaning: str) -> bool:
        return meaning in self.grammar.lexicon.urs or meaning in self._posteriors

    def _entries(self, part: str | Form) -> list[tuple[Mapping[Form, float], float]]:
        """Each set of weighted URs that a morpheme may have, and its probability."""
        if not isinstance(part, str):
            return [({part: 0.0}, 1.0)]
        if part not in self._posteriors and self._is_in_doubt(part):
            forms = (f for word in self._words[part] for f in self._language.forms_of(word))
            self._posteriors[part] = self._stems.posterior(part, witnesses(part, forms))
        if posterior := self._posteriors.get(part):
            return [({ur: 0.0}, chance) for ur, chance in posterior.items()]
        return [(self.grammar.entry(part), 1.0)]

    def _is_in_doubt(self, meaning: str) -> bool:
        learned = meaning in self._singles and meaning not in self._language.given
        return learned and meaning in self._roots and self._neutralises

    @cached_property
    def _words(self) -> dict[str, list[GlossedWord]]:
        found: dict[str, list[GlossedWord]] = {}
        for word in self._language.words.values():
            for meaning in set(word.meanings):
                found.setdefault(meaning, []).append(word)
        return found

    @cached_property
    def _neutralises(self) -> bool:
        language = self._language
        derived = (m for m in self._singles if m not in language.given)
        alternates = any(len(language.allomorphs[meaning]) > 1 for meaning in derived)
        return alternates and isinstance(language.gen, Generated)

    @cached_property
    def _stems(self) -> Stems:
        if not isinstance(self._language.gen, Generated):
            raise InputError(
                "a new stem needs a declared GEN, and this project lists its tableaux (give the "
                "stem's UR, between slashes)",
                "heard",
            )
        return Stems(self.grammar, self._language.gen)

    def _hear(self, heard: Sequence[Word]) -> None:
        words: dict[tuple[str, ...], GlossedWord] = {}
        for word in heard:
            meanings = split_meanings(word.meaning)
            with naming(word, "heard"):
                self._require_one_new(meanings)
                require(word.frequency, "its frequency", "above zero")
                allomorphs = self._language.gen.read(split_morphemes(word.form))
            glossed = words.setdefault(meanings, GlossedWord(meanings))
            glossed.variants.append(Variant(word, allomorphs))
        stems = self._stems if words else None
        forms = by_morpheme(f for word in words.values() for f in self._language.forms_of(word))
        for meaning in [meaning for meaning in forms if not self._knows(meaning)]:
            assert stems
            self._adopt(meaning, forms[meaning], stems.posterior(meaning, forms[meaning]))

    def _adopt(self, meaning: str, forms: Sequence[OvertForm], urs: dict[Form, float]) -> None:
        if not urs:
            outputs = " and ".join(f'"{form.output}"' for form in forms)
            raise InputError(f'no one UR of "{meaning}" gives {outputs} (check the forms)', "heard")
        self._posteriors[meaning] = urs
        self._new.append(meaning)
        if any(form.word.meanings[n] == meaning for form in forms for n in form.word.roots):
            self._roots.add(meaning)

    def _require_one_new(self, meanings: Sequence[str]) -> None:
        known = self.grammar.lexicon.urs
        new = list(dict.fromkeys(meaning for meaning in meanings if meaning not in known))
        if not new:
            raise InputError("it has no new morpheme (add it to the project's words)")
        if len(new) > 1:
            affixes = (
                m for n, m in enumerate(meanings) if m in new and n not in roots_of(meanings)
            )
            nearest = suggestion(next(affixes, new[-1]), known)
            raise InputError(f"only one morpheme may be new, not {' and '.join(new)}{nearest}")
