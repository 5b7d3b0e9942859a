"""Learned lexicons, and what their grammars make of inputs that were never seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.model.results.outcome import Result
from otsolve.model.results.variation.maxent import Certificate
from otsolve.model.results.variation.selection import Prediction, Searched

UrModel = Literal["single", "allomorphs"]

MOST_CANDIDATES = 10**18
"""A greater number of candidates is given as this."""


@dataclass(frozen=True)
class LexicalEntry:
    """A meaning and its UR, which is spelled without slashes."""

    meaning: str
    ur: str


@dataclass(frozen=True)
class Ur:
    """One underlying representation of a morpheme.

    Attributes:
        form: How it is spelled.
        constraint: The name of the constraint that demands it.
        weight: That constraint's weight.
        probability: The mean of ``contexts``.
        contexts: For each word that has the morpheme, the probability that this UR is chosen.
    """

    form: str
    constraint: str
    weight: float
    probability: float
    contexts: Mapping[str, float]


@dataclass(frozen=True)
class Morpheme:
    """A meaning and its URs. ``ur`` is its one UR or, of several, the one that does best alone."""

    meaning: str
    urs: tuple[Ur, ...]
    ur: str = ""


@dataclass(frozen=True)
class Alternation:
    """A difference between allomorphs, and the morphemes that show it.

    Attributes:
        change: Such as ``d → t`` if it is derived, and ``o ~ u`` if it is not.
        derived: Whether the grammar makes every allomorph of these morphemes from one UR.
        morphemes: Their meanings.
    """

    change: str
    derived: bool
    morphemes: tuple[str, ...]


@dataclass(frozen=True)
class UnderivedWord:
    """A morpheme that no one UR derives, and the word that its best UR does worst on.

    Attributes:
        meaning: The morpheme.
        word: That word's gloss.
        output: The form that was heard.
        ur: The word's input, were that the morpheme's only UR.
        predicted: The probability of the form, given that input.
        instead: The likeliest other form of that input.
    """

    meaning: str
    word: str
    output: str
    ur: str
    predicted: float
    instead: str


@dataclass(frozen=True)
class ExceptionalWord:
    """A word that holds a generalisation back.

    Attributes:
        word: Its gloss.
        output: The form that was heard.
        constraint: The markedness constraint that it keeps from being stronger.
        instead: The form that the generalisation would give it.
        morphemes: Those that the constraint would then derive, and that are now only listed. With
            none, the grammar follows the generalisation all the same, and gets this word wrong.
    """

    word: str
    output: str
    constraint: str
    instead: str
    morphemes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Pronunciation:
    """An overt form of an input, its probability, and the URs that it most likely comes from."""

    input: str
    output: str
    predicted: float
    ur: str


@dataclass(frozen=True)
class Gap:
    """A markedness constraint that no observed form violates, and how well the grammar obeys it.

    ``probability`` is that of a violation, for the ``input`` of the base that makes it greatest.
    ``output`` is the likeliest violator. Both are blank if no input could be made to violate it.
    """

    constraint: str
    probability: float
    input: str
    output: str


@dataclass(frozen=True)
class RichBase(Result):
    """Whether a grammar keeps the gaps of its language when given inputs outside its lexicon.

    Attributes:
        restrictive: Whether every gap has a probability below ``threshold``.
        threshold: The probability that counts as a failure.
        gaps: One for each markedness constraint that the data never violate.
        complete: Whether the whole base was tried, and not a sample of it.
        mappings: The likeliest output of each input that was tried.
        underived: The morphemes whose alternations the grammar does not derive from one UR.
        missed: The words of the project that the grammar gets wrong.
    """

    restrictive: bool
    threshold: float
    gaps: tuple[Gap, ...]
    complete: bool
    mappings: tuple[Pronunciation, ...]
    underived: tuple[str, ...] = ()
    missed: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class UrFit(Searched):
    """A grammar and a lexicon, learned together.

    Attributes:
        weights: Of the project's constraints, then of the UR constraints.
        log_likelihood: Of the words, without the prior.
        objective: −log_likelihood plus the prior's terms.
        prior: The prior that was used.
        certificate: Why the fit counts as converged, or does not.
        changes: The changes that made the candidates, such as ``t → d``.
        candidates: How many candidates all the words have, up to 10¹⁸.
        lexicon: The morphemes, in order of appearance.
        rich_base: The richness-of-the-base test.
        predictions: One for each overt form of each word. With over 5,000 candidates, only for
            those that were heard or have a probability of at least 0.001.
        alternations: Those that the grammar derives, and then those that it does not.
        underived: The morphemes that no one UR derives.
        exceptions: The words that hold a generalisation back.
        notes: What a reader should know before trusting these numbers.
    """

    weights: Mapping[str, float]
    log_likelihood: float
    objective: float
    prior: Prior
    certificate: Certificate
    changes: tuple[str, ...]
    candidates: int
    lexicon: tuple[Morpheme, ...]
    rich_base: RichBase
    predictions: Sequence[Prediction] = ()
    alternations: tuple[Alternation, ...] = ()
    underived: tuple[UnderivedWord, ...] = ()
    exceptions: tuple[ExceptionalWord, ...] = ()

    @property
    def grammar(self) -> Grammar:
        """The part of the fit that is worth saving."""
        return Grammar(self.weights, self.prior)


@dataclass(frozen=True)
class StemUr:
    """A UR that a stem may have, and its probability given the forms that were heard."""

    meaning: str
    ur: str
    probability: float


@dataclass(frozen=True)
class WordPredictions(Result):
    """The overt forms of some words, and the URs of their stems, the likeliest first.

    Attributes:
        predictions: With over 5,000 candidates, only forms with a probability of at least 0.001.
        stems: The URs of each new stem, and of each known one whose forms leave its UR in doubt.
    """

    predictions: tuple[Pronunciation, ...]
    stems: tuple[StemUr, ...] = ()


@dataclass(frozen=True)
class HeldOutWord:
    """A form of a word, as predicted by a grammar that was learned without that word.

    Attributes:
        word: Its gloss.
        output: The form that was heard.
        observed: Its share of the word's frequency.
        predicted: Its probability.
        likeliest: The likeliest form of the word.
        ur: The input that this most likely comes from.
        fold: The fold that held the word out, from 1.
    """

    word: str
    output: str
    observed: float
    predicted: float
    likeliest: str
    ur: str
    fold: int


@dataclass(frozen=True, kw_only=True)
class UrValidation(Searched):
    """How well a learner of lexicons predicts words that it was not given.

    Attributes:
        folds: The number of folds that held any word.
        tested: How many words were held out.
        correct: How many of them had a likeliest form that was heard.
        log_likelihood: Of those words, each once, with no probability under 10⁻⁶.
        words: Their forms.
        untested: The words that could not be held out without losing a morpheme.
    """

    folds: int
    tested: int
    correct: int
    log_likelihood: float
    words: tuple[HeldOutWord, ...]
    untested: tuple[str, ...]
