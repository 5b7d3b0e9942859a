"""From segmented words to tableaux with UR constraints (Jesney, Pater and Staubs 2009, section 1).

Every observed allomorph of a morpheme is one of its URs, and has a constraint that is violated
whenever another is chosen. A word's candidates are those of every combination of its morphemes'
URs, so the URs are hidden structure.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, product
from typing import TYPE_CHECKING

import numpy as np

from otsolve.lexicon.generated import Generated
from otsolve.lexicon.listed import Listed
from otsolve.model.arrays import Ints
from otsolve.model.project import Project, Word, split_meanings, split_morphemes
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.inventory import Form, Input
from otsolve.phonology.system import at, enforce_listable
from otsolve.runtime.errors import InputError, require, suggestion

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class UrChoice:
    """The URs of a morpheme, and the column of each one's constraint. A new morpheme has none."""

    urs: tuple[Form, ...]
    columns: Sequence[int] = ()


@dataclass(frozen=True)
class WordTableaux:
    """Tableaux for some words, and the choice of URs behind each candidate.

    Attributes:
        inputs: Every combination of URs, word by word.
        word_of: The word of each input.
        input_of: The input of each candidate.
        parses: A label for each candidate's surface structure, if it has any.
    """

    tableaux: Tableaux
    inputs: Sequence[Input]
    word_of: Ints
    input_of: Ints
    parses: Sequence[str]


class Lexicon:
    """The morphemes of a project, with their URs.

    Attributes:
        gen: Where candidates come from.
        entries: By meaning, in order of appearance.
        words: The meanings of each word, by its label.
        constraints: The project's, then one for each UR. Those count as markedness.
    """

    def __init__(self, project: Project) -> None:
        require(project.words, "words", 'given, as a file or as a table in """ quotes')
        if project.phonology:
            self.gen: Generated | Listed = Generated(project)
        else:
            assert project.tableaux is not None
            self.gen = Listed(project.tableaux)
        self._heard = [
            (word, split_meanings(word.meaning), self._read(word)) for word in project.words
        ]
        self.words = {"-".join(meanings): meanings for _, meanings, _ in self._heard}
        own = self.gen.constraints
        names, self.entries = list(own.names), dict[str, UrChoice]()
        for meaning, urs in self._urs(project).items():
            self.entries[meaning] = UrChoice(urs, range(len(names), len(names) + len(urs)))
            names += (f"{meaning} → /{self.gen.spell(form)}/" for form in urs)
        faithfulness = tuple(compress(own, own.faithful("learning URs")))
        self.constraints = replace(
            own,
            names=tuple(names),
            abbreviations=own.abbreviations and (*own.abbreviations, *names[len(own) :]),
            markedness=tuple(name for name in names if name not in faithfulness),
            faithfulness=faithfulness,
        )

    def label(self, urs: Input) -> str:
        """An input as it is printed, such as ``/mad+a/``."""
        return f"/{'+'.join(map(self.gen.spell, urs))}/"

    def observed(self) -> WordTableaux:
        """The tableaux of the project's words, with their frequencies."""
        contest = self.contest(
            {label: [self.entries[m] for m in meanings] for label, meanings in self.words.items()}
        )
        tableaux = contest.tableaux
        spans = dict(zip(self.words, tableaux.spans, strict=True))
        frequencies = np.zeros(len(tableaux.outputs))
        for word, meanings, morphemes in self._heard:
            label = "-".join(meanings)
            span, overt = spans[label], self.gen.overt(morphemes)
            try:
                frequencies[tableaux.outputs.index(overt, span.start, span.stop)] += word.frequency
            except ValueError:
                if word.frequency:
                    raise self._unreachable(word, overt, label) from None
        return replace(contest, tableaux=replace(tableaux, frequencies=frequencies))

    def contest(
        self, words: Mapping[str, Sequence[UrChoice]], partial: bool = False
    ) -> WordTableaux:
        """A tableau for each of these words. If ``partial``, any with no candidate is left out."""
        from scipy.sparse import csr_array, hstack

        self._enforce_limits(words)
        choices = [list(product(*(entry.urs for entry in word))) for word in words.values()]
        inputs = [urs for choice in choices for urs in choice]
        word_of = np.repeat(np.arange(len(words)), list(map(len, choices)))
        found = self.gen.candidates(inputs)
        sizes = np.bincount(word_of[found.owners], minlength=len(words))
        if not (sizes.any() if partial else sizes.all()):
            raise InputError(
                f'word "{list(words)[sizes.argmin()]}": no candidate meets exactly_one (mark the '
                "form, or allow more under [changes])",
                "words",
            )
        lexical = self._passed_over(words.values())[found.owners]
        tableaux = Tableaux(
            self.constraints,
            inputs=tuple(compress(words, sizes)),
            starts=np.append(0, np.cumsum(sizes[sizes > 0])),
            outputs=tuple(found.outputs),
            violations=hstack([csr_array(found.violations), lexical], format="csr"),
            frequencies=np.zeros(len(found.owners)),
        )
        return WordTableaux(tableaux, inputs, word_of, found.owners, found.parses)

    def _read(self, word: Word) -> Input:
        with at(word, "words"):
            return self.gen.read(split_morphemes(word.form))

    def _urs(self, project: Project) -> dict[str, tuple[Form, ...]]:
        """The allomorphs that were heard, except where the project lists URs of its own."""
        found: dict[str, dict[Form, None]] = {m: {} for ms in self.words.values() for m in ms}
        for word, meanings, morphemes in self._heard:
            for meaning, allomorph in zip(meanings, morphemes, strict=True):
                if word.frequency:
                    found[meaning][allomorph] = None
        for given in project.urs:
            with at(f'urs "{given.meaning}"', "urs"):
                meaning = "-".join(split_meanings(given.meaning))
                if meaning not in found:
                    raise InputError(f"no word has this meaning{suggestion(meaning, found)}")
                forms = (sum(self.gen.read(split_morphemes(text)), ()) for text in given.forms)
                found[meaning] = dict.fromkeys(forms)
        for word, meanings, _ in self._heard:
            for meaning in meanings:
                if not found[meaning]:
                    nearest = suggestion(meaning, [other for other in found if found[other]])
                    raise InputError(
                        f'{word}: "{meaning}" is only in words of frequency 0, so it has no UR'
                        f"{nearest}",
                        "words",
                    )
        return {meaning: tuple(urs) for meaning, urs in found.items()}

    def _enforce_limits(self, words: Mapping[str, Sequence[UrChoice]]) -> None:
        counts = {
            label: self.gen.count([entry.urs for entry in word]) for label, word in words.items()
        }
        enforce_listable(counts, len(self.gen.constraints))

    def _passed_over(self, words: Iterable[Sequence[UrChoice]]) -> "csr_array[np.float64]":
        """For each combination of URs, the violations of the UR constraints."""
        from scipy.sparse import csr_array

        columns: list[int] = []
        ends = [0]
        for word in words:
            rivals = [
                [[other for other in entry.columns if other != chosen] for chosen in entry.columns]
                for entry in word
                if entry.columns
            ]
            for choice in product(*rivals):
                columns += (column for passed in choice for column in passed)
                ends.append(len(columns))
        own = len(self.gen.constraints)
        cells = np.ones(len(columns)), np.array(columns, np.int32) - own, np.array(ends, np.int32)
        matrix = csr_array(cells, shape=(len(ends) - 1, len(self.constraints) - own))
        matrix.sum_duplicates()  # a word may have the same morpheme twice
        return matrix

    def _unreachable(self, word: Word, overt: str, label: str) -> InputError:
        inputs = list(product(*(self.entries[meaning].urs for meaning in self.words[label])))
        sources = " or ".join(map(self.label, inputs[:4]))
        if isinstance(self.gen, Listed):
            cause = f'no tableau lists "{overt}" for {sources} (add it, or correct the form)'
        elif overt in map(self.gen.overt, inputs):
            cause = f'"{overt}" does not meet exactly_one (correct the form, or drop that setting)'
        else:
            cause = (
                f'no allowed change makes "{overt}" from {sources} (correct the form, or allow '
                "more under [changes] or [urs])"
            )
        return InputError(f"{word}: {cause}", "words")
