"""How well a grammar maps a lexicon of single URs to the forms that were heard."""

from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import islice
from math import log

import numpy as np

from otsolve.lexicon.learn.language import LearningData, OvertForm
from otsolve.lexicon.learn.likelihood import log_totals
from otsolve.model.arrays import Floats
from otsolve.phonology.inventory import Form, Input

Singles = Mapping[str, Form]
"""The one UR of some morphemes. Any other is taken to have, in each word, the UR that it needs."""

Trial = tuple[OvertForm, Input]
"""A form, and an input that it might come from."""

_OUTVOTED = log(7 / 3)
"""A word that loses at these odds has lost to a generalisation, and not merely tied."""

_IMPOSSIBLE = -1e9
"""Stands for the log probability of a form that GEN cannot make."""

_EXCEPTIONAL = 0.25
"""Fewer than this share of an allomorph's words may be exceptions to its derivation."""

_TIE = 0.05
"""URs whose words differ by less than this in mean loss do equally well."""

_FORMS_AN_ALLOMORPH = 16


def trial(form: OvertForm, singles: Singles, meaning: str = "", ur: Form = ()) -> Trial:
    """A form with its input under a lexicon, in which one ``meaning`` may have another ``ur``."""
    pairs = zip(form.word.meanings, form.source, strict=True)
    return form, tuple(ur if m == meaning else singles.get(m, own) for m, own in pairs)


def log_probabilities(language: LearningData, trials: Sequence[Trial], weights: Floats) -> Floats:
    """The log probability of each form given its input."""
    lattices = (
        lattice
        for form, urs in trials
        for lattice in (
            language.parses(urs, form.word.roots, form.target),
            language.lattice(urs, form.word.roots),
        )
    )
    parses, candidates = log_totals(lattices, weights).reshape(-1, 2).T
    return np.minimum(0, parses - np.where(np.isfinite(candidates), candidates, 0))


def outvoted(language: LearningData, forms: Iterable[OvertForm], weights: Floats) -> set[OvertForm]:
    """The forms that a grammar rejects even as their own URs, so that no lexicon could save them.

    Where words vary, an unlikely form may have been heard by chance, so there are none.
    """
    if any(form.share < 1 for form in language.forms):
        return set()
    return {form for form in forms if _handicap(language, form, weights) > _OUTVOTED}


def _handicap(language: LearningData, form: OvertForm, weights: Floats) -> float:
    """How much more harmonic the best candidate is than the best parse of a form, from itself."""
    urs, roots = form.source, form.word.roots
    lattices = language.parses(urs, roots, form.target), language.lattice(urs, roots)
    parse, best = (lattice.best(weights).some_violations() for lattice in lattices)
    return float(weights @ (parse - best))


def by_morpheme(forms: Iterable[OvertForm]) -> dict[str, list[OvertForm]]:
    """The forms that have each meaning."""
    found: dict[str, list[OvertForm]] = {}
    for form in forms:
        for meaning in dict.fromkeys(form.word.meanings):
            found.setdefault(meaning, []).append(form)
    return found


def by_allomorph(meaning: str, forms: Iterable[OvertForm]) -> list[list[OvertForm]]:
    """Some forms of a morpheme, grouped by the allomorph that it has in them."""
    found: dict[Form, list[OvertForm]] = {}
    for form in forms:
        found.setdefault(form.allomorphs[form.word.meanings.index(meaning)], []).append(form)
    return list(found.values())


def witnesses(meaning: str, forms: Iterable[OvertForm]) -> list[OvertForm]:
    """Enough of a morpheme's forms to judge its UR by: a few, evenly spread, of each allomorph."""
    groups = by_allomorph(meaning, forms)
    return [form for group in groups for form in group[:: -(-len(group) // _FORMS_AN_ALLOMORPH)]]


def regular(
    meaning: str, forms: Iterable[OvertForm], exceptions: Container[OvertForm]
) -> list[OvertForm]:
    """The forms of a morpheme, less the exceptions wherever their allomorph has other forms."""
    groups = by_allomorph(meaning, forms)
    return [form for group in groups for form in [f for f in group if f not in exceptions] or group]


def varies(meaning: str, form: OvertForm) -> bool:
    """Whether a morpheme has several allomorphs in this very word."""
    place = form.word.meanings.index(meaning)
    return any(v.allomorphs[place] != form.allomorphs[place] for v in form.word.variants)


def is_derived(meaning: str, probabilities: Mapping[OvertForm, float]) -> bool:
    """Whether each allomorph of a morpheme comes out right, but for a few exceptional words."""
    missed = {form for form, chance in probabilities.items() if form.is_missed(chance)}
    return not failures(meaning, probabilities, missed)


def failures(
    meaning: str, forms: Iterable[OvertForm], missed: Container[OvertForm]
) -> list[list[OvertForm]]:
    """The missed forms of each allomorph that has more of them than can be exceptions."""
    groups = by_allomorph(meaning, forms)
    wrong = [[form for form in group if form in missed] for group in groups]
    return [
        w for w, group in zip(wrong, groups, strict=True) if len(w) >= _EXCEPTIONAL * len(group)
    ]


def best_urs(
    language: LearningData,
    choices: Mapping[str, Sequence[Form]],
    forms: Mapping[str, Sequence[OvertForm]],
    singles: Singles,
    weights: Floats,
) -> dict[str, tuple[Form, dict[OvertForm, float]]]:
    """The best of each morpheme's choices, with the probability that it gives each of its forms.

    A form's loss is log(1 − log p), so that a few exceptions cannot outvote the other words. Among
    URs that do equally well, the best is the most like the allomorphs: lexicon optimisation (Prince
    and Smolensky 1993, section 9.3).
    """
    trials = [
        trial(form, singles, m, ur) for m in choices for ur in choices[m] for form in forms[m]
    ]
    scores, best = iter(log_probabilities(language, trials, weights).tolist()), {}
    for meaning, urs in choices.items():
        table = np.array([list(islice(scores, len(forms[meaning]))) for _ in urs])
        shares = np.array([form.share for form in forms[meaning]])
        losses = np.log1p(-table.clip(_IMPOSSIBLE)) @ shares / shares.sum()
        tied = np.flatnonzero(losses <= losses.min() + _TIE).tolist()
        if len(tied) > 1:
            tied.sort(key=lambda row: _unlikeness(language, meaning, urs[row]))
        chances = dict(zip(forms[meaning], np.exp(table[tied[0]]).tolist(), strict=True))
        best[meaning] = urs[tied[0]], chances
    return best


def _unlikeness(language: LearningData, meaning: str, ur: Form) -> tuple[float, int]:
    """How far a UR is from all that was heard, and then how many marks it takes to spell."""
    heard = language.allomorphs[meaning].items()
    distance = sum(times * language.gen.distance(ur, form) for form, times in heard)
    return round(distance, 6), len("".join(ur))
