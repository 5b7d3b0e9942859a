"""Answers about derivations in Harmonic Serialism."""

from dataclasses import dataclass

from otsolve.model.results.evaluation import Evaluation
from otsolve.model.results.outcome import Outcome, Result
from otsolve.model.results.ranking import Basis
from otsolve.model.results.typology import Language


@dataclass(frozen=True)
class Derivation:
    """The form after each change, with its structure, and the ``output`` as it is heard.

    The output is the last of the ``steps``, and the only one if the input is left as it is.
    Syllabifications that tie are joined by " ~ ".
    """

    input: str
    steps: tuple[str, ...]
    output: str

    def __str__(self) -> str:
        return " → ".join([self.input, *self.steps])


@dataclass(frozen=True)
class Derivations(Result):
    """What a ranking derives.

    Attributes:
        derivations: Those of each input in turn. A tie gives several.
        winners: The output of each input, with those of several derivations joined by " ~ ".
        evaluation: The ranking, and the tableau of each step under it.
        errors: The inputs with an observed output that is not derived.
        undecided: The inputs whose derivation depends on the order within a stratum.
        observed: Whether any input has an observed output.
        complete: False if tied changes can be made in more orders than are listed. Every output
            is listed all the same.
    """

    derivations: tuple[Derivation, ...]
    winners: tuple[str, ...]
    evaluation: Evaluation
    errors: tuple[str, ...] = ()
    undecided: tuple[str, ...] = ()
    observed: bool = False
    complete: bool = True


@dataclass(frozen=True)
class SerialLanguage(Language):
    """A language of a serial typology. Unless it is an overt one, it has a derivation an input."""

    derivations: tuple[Derivation, ...] = ()


@dataclass(frozen=True)
class SerialTypology(Result):
    """A stream of serial languages, gathered for display as a ``Typology`` is."""

    constraints: tuple[str, ...]
    inputs: tuple[str, ...]
    languages: tuple[SerialLanguage, ...]
    complete: bool


@dataclass(frozen=True, kw_only=True)
class SerialBasis(Basis):
    """A basis from derivations. Every ranking that meets it derives the observed outputs.

    ``complete`` is false if the search for roundabout derivations stopped at a limit. Whether the
    basis is ``exhaustive`` is then unknown.
    """

    complete: bool = True

    @property
    def outcome(self) -> Outcome:
        """Stopped, unless every derivation was considered."""
        return super().outcome if self.complete else Outcome.STOPPED
