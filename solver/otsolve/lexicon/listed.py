"""Candidates looked up in a project's own tableaux, for structure that no generator builds."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from otsolve.lexicon.generated import Candidates
from otsolve.model.project import NULL, split_morphemes
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.inventory import Form, Input
from otsolve.runtime.errors import InputError, suggestion


class Listed:
    """Stands in for a ``Generated``. A form is not divided into segments, so it has one or none.

    Attributes:
        inputs: The input of each tableau.
    """

    def __init__(self, tableaux: Tableaux) -> None:
        self.constraints, self._tableaux = tableaux.constraints, tableaux
        if not self.constraints.markedness and not self.constraints.faithfulness:
            raise InputError(
                "tableaux: the bias needs to know which constraints are faithfulness (declare "
                'them, as in faithfulness = ["Max"])',
                "faithfulness",
            )
        self.inputs = [self.read(split_morphemes(label)) for label in tableaux.inputs]
        self._spans: dict[str, range] = {}
        for urs, span in zip(self.inputs, tableaux.spans, strict=True):
            if self._spans.setdefault(_key(urs), span) != span:
                raise InputError(
                    f"tableaux, {tableaux.place(span.start)}: an earlier tableau has the same "
                    "input (join the two)",
                    "tableaux",
                )
        self._largest = max(map(len, tableaux.spans))
        self._labels: dict[str, str] = {}
        self._outputs = [self._labels.setdefault(_sound(o), o) for o in tableaux.outputs]

    def read(self, morphemes: Sequence[str]) -> Input:
        """The form of each morpheme of a word."""
        return tuple((morpheme,) if morpheme else () for morpheme in morphemes)

    def spell(self, form: Form) -> str:
        """A UR as it is printed."""
        return "".join(form) or NULL

    def overt(self, morphemes: Input) -> str:
        """The label of the candidates that sound like these morphemes."""
        text = self.spell(sum(morphemes, ()))
        return self._labels.get(_sound(text), text)

    def count(self, urs: Sequence[tuple[Form, ...]]) -> int:
        """At most how many candidates a word has, given the URs of each of its morphemes."""
        return prod(map(len, urs)) * self._largest

    def changes(self, unpunished: bool = False) -> Iterator[str]:
        """Listed candidates do not say by what changes they came about."""
        return iter(())

    def candidates(self, inputs: Sequence[Input]) -> Candidates:
        """The candidates that are listed for each input."""
        spans = [self._span(_key(urs)) for urs in inputs]
        rows = [row for span in spans for row in span]
        return Candidates(
            owners=np.repeat(np.arange(len(spans)), list(map(len, spans))),
            outputs=[self._outputs[row] for row in rows],
            violations=self._tableaux.dense[rows],
            parses=list(map(self._tableaux.label, rows)),
        )

    def _span(self, key: str) -> range:
        if key not in self._spans:
            raise InputError(
                f'tableaux: none has the input "{key}"{suggestion(key, self._spans)}, and each '
                "combination of a word's URs needs one",
                "tableaux",
            )
        return self._spans[key]


def _key(urs: Input) -> str:
    return "+".join(text for form in urs for text in form) or NULL


def _sound(output: str) -> str:
    """An output without its boundaries and spaces, which are not heard."""
    return "".join("".join(split_morphemes(output)).split())
