"""Learned lexicons, and what their grammars make of inputs that were never seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.model.results.maxent import Certificate
from otsolve.model.results.outcome import Result
from otsolve.model.results.selection import Prediction, Searched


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
    """A meaning and its URs."""

    meaning: str
    urs: tuple[Ur, ...]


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
    """

    restrictive: bool
    threshold: float
    gaps: tuple[Gap, ...]
    complete: bool
    mappings: tuple[Pronunciation, ...]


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
        candidates: How many candidates all the words have.
        lexicon: The morphemes, in order of appearance.
        rich_base: The richness-of-the-base test.
        predictions: One for each overt form of each word.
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

    @property
    def grammar(self) -> Grammar:
        """The part of the fit that is worth saving."""
        return Grammar(self.weights, self.prior)


@dataclass(frozen=True)
class WordPredictions(Result):
    """The overt forms of some words, each word's likeliest first."""

    predictions: tuple[Pronunciation, ...]
