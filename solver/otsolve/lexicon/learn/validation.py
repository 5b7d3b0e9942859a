"""Cross-validation of a lexicon: learn without some words, and then pronounce them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import log
from random import Random
from typing import Unpack

from otsolve.lexicon.learn.fitting import fit_lexicon
from otsolve.lexicon.learn.language import LearningData
from otsolve.lexicon.learn.learning import setting_notes
from otsolve.lexicon.learn.prediction import Morphemes, Speaker
from otsolve.maxent.optimize.options import SearchKeywords, SearchOptions, with_search_options
from otsolve.model.prior import Prior
from otsolve.model.project import Project, split_meanings
from otsolve.model.results.lexicon.ur import HeldOutWord, UrModel, UrValidation
from otsolve.runtime.errors import InputError, require
from otsolve.runtime.parallel import run_all
from otsolve.selection.bootstrap import unconverged

FLOOR = 1e-6
"""In the log likelihood, no form counts as less probable than this."""

_SOUGHT = 0.02
"""Where no form is as probable as this, that of the best path stands in for the likeliest."""


@with_search_options
def cross_validate_urs(
    project: Project,
    prior: Prior | None = None,
    *,
    folds: int = 5,
    urs: UrModel = "single",
    tokens: bool = False,
    **options: Unpack[SearchKeywords],
) -> UrValidation:
    """How well ``learn_urs`` predicts words that it was not given.

    A word is held out only while each of its morphemes is still heard in another.

    Args:
        project: The words, and the source of their candidates.
        prior: As for ``learn_urs``, and likewise ``urs``, ``tokens`` and ``options``.
        folds: How many parts the words are dealt into. The seed shuffles them.

    >>> from otsolve import read_project
    >>> found = cross_validate_urs(read_project("examples/paka.toml"), folds=3)
    >>> found.tested, found.untested
    (12, ())
    """
    require(folds > 1, "folds", "two or more")
    search, language = SearchOptions(**options), LearningData(project)
    parts = _deal(language, folds, Random(search.seed))
    if not parts:
        raise InputError(
            "no word can be held out, since each has a morpheme that is in no other (add words)",
            "words",
        )
    learn = partial(_hold_out, project, prior, urs, tokens, search)
    answers = list(run_all(learn, list(enumerate(parts, 1)), "folds"))
    order = {label: place for place, label in enumerate(language.words)}
    forms = sorted((w for words, _, _ in answers for w in words), key=lambda w: order[w.word])
    tested = {form.word for form in forms}
    failures = unconverged([converged for _, converged, _ in answers])
    return UrValidation(
        converged=not failures,
        notes=(*failures, *dict.fromkeys(note for _, _, notes in answers for note in notes)),
        folds=len(parts),
        tested=len(tested),
        correct=len({form.word for form in forms if form.output == form.likeliest}),
        log_likelihood=sum(form.observed * log(max(FLOOR, form.predicted)) for form in forms),
        words=tuple(forms),
        untested=tuple(label for label in order if language.heard[label] and label not in tested),
    )


def _deal(language: LearningData, folds: int, random: Random) -> list[set[str]]:
    """The words of each fold that is not empty. Those of one root go to different folds."""
    words = [word for word in language.words.values() if word.variants]
    random.shuffle(words)
    words.sort(key=lambda word: word.meanings[min(word.roots)])
    totals = Counter(meaning for word in words for meaning in set(word.meanings))
    parts = [(set[str](), Counter[str]()) for _ in range(min(folds, len(words)))]
    turn = 0
    for word in words:
        for tried in range(turn, turn + len(parts)):
            labels, held = parts[tried % len(parts)]
            if all(held[meaning] + 1 < totals[meaning] for meaning in word.meanings):
                labels.add(word.label)
                held.update(set(word.meanings))
                turn = tried + 1
                break
    return [labels for labels, _ in parts if labels]


def _hold_out(
    project: Project,
    prior: Prior | None,
    urs: UrModel,
    tokens: bool,
    options: SearchOptions,
    fold: tuple[int, set[str]],
) -> tuple[list[HeldOutWord], bool, list[str]]:
    """The words of a fold as the rest predict them, whether that fit converged, and its notes."""
    number, held = fold
    whole = LearningData(project)
    kept = (word for word in project.words if "-".join(split_meanings(word.meaning)) not in held)
    training = LearningData(replace(project, words=tuple(kept)), whole.gen)
    fitted = fit_lexicon(training, prior, urs, tokens, options)
    speaker = Speaker(fitted.grammar)
    words = [word for label in sorted(held) for word in _tested(speaker, whole, label, number)]
    return words, fitted.converged, list(setting_notes(fitted, options))


def _tested(speaker: Speaker, whole: LearningData, label: str, fold: int) -> Iterator[HeldOutWord]:
    word, heard, gen = whole.words[label], whole.heard[label], whole.gen
    inputs = speaker.inputs(label, Morphemes(word.meanings, word.roots))
    text, _, urs = speaker.grammar.forms(inputs, _SOUGHT)[0]
    same = (form.output for form in heard if form.sounds_like(text, gen.hidden))
    likeliest = next(same, gen.overt(text))
    joint = speaker.grammar.joint([(inputs, form.target) for form in heard])
    for form, chances in zip(heard, joint, strict=True):
        predicted = min(1.0, sum(chances))
        yield HeldOutWord(
            label, form.output, form.share, predicted, likeliest, whole.label(urs), fold
        )
