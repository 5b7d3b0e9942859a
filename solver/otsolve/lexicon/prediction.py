"""How a learned grammar pronounces new words (Jesney, Pater and Staubs 2009, (13)–(14))."""

from collections.abc import Mapping, Sequence

import numpy as np

from otsolve.lexicon.lexicon import Lexicon, UrChoice, WordTableaux
from otsolve.maxent.grammar import MaxentGrammar
from otsolve.model.arrays import Ints
from otsolve.model.project import Project, split_meanings, split_morphemes
from otsolve.model.results.ur import Pronunciation, WordPredictions
from otsolve.runtime.errors import InputError, require, suggestion
from otsolve.selection.distribution import Distribution


def predict_words(
    project: Project, weights: Mapping[str, float], words: Sequence[str]
) -> WordPredictions:
    """The probability of each pronunciation of some words.

    Each morpheme of a word is a meaning from the project, or else a UR spelled in its segments,
    as in ``bad-PL``. Between slashes it is always a UR.

    >>> from otsolve.formats.project.reader import read_project
    >>> from otsolve.lexicon.learning import learn_urs
    >>> dutch = read_project("examples/dutch.toml")
    >>> predict_words(dutch, learn_urs(dutch).weights, ["/bad/"]).predictions[0].output
    'bat'
    """
    require(words and not isinstance(words, str), "words", "a list of at least one word")
    lexicon = Lexicon(project)
    contest = lexicon.contest({word: _entries(word, lexicon) for word in words})
    distribution = MaxentGrammar(weights).probabilities(contest.tableaux)
    order = np.lexsort((-distribution.of_forms, contest.tableaux.forms.tableau))
    return WordPredictions(pronunciations(lexicon, contest, distribution, order))


def pronunciations(
    lexicon: Lexicon, contest: WordTableaux, distribution: Distribution, chosen: Ints
) -> tuple[Pronunciation, ...]:
    """Some of the overt forms, each with the input of its likeliest parse."""
    tableaux, forms = contest.tableaux, contest.tableaux.forms
    order = np.lexsort((-distribution.of_candidates, forms.of))
    best = order[np.searchsorted(forms.of[order], chosen)]
    sources = contest.input_of[best].tolist()
    labels = {source: lexicon.label(contest.inputs[source]) for source in set(sources)}
    return tuple(
        map(
            Pronunciation,
            map(tableaux.inputs.__getitem__, forms.tableau[chosen].tolist()),
            map(tableaux.outputs.__getitem__, best.tolist()),
            np.exp(distribution.of_forms[chosen]).tolist(),
            map(labels.__getitem__, sources),
        )
    )


def _entries(word: str, lexicon: Lexicon) -> list[UrChoice]:
    require(word.strip(), "words", "a list with no blank word")
    entries, slashes = [], 0
    for typed, morpheme in zip(split_meanings(word), split_morphemes(word), strict=True):
        spelled, slashes = slashes % 2 or "/" in typed, slashes + typed.count("/")
        if typed in lexicon.entries and not spelled:
            entries.append(lexicon.entries[typed])
            continue
        try:
            entries.append(UrChoice(lexicon.gen.read([morpheme])))
        except InputError as error:
            unknown = f'there is no morpheme "{typed}"{suggestion(typed, lexicon.entries)}'
            raise InputError(f'word "{word}": {error if spelled else unknown}', "words") from None
    return entries
