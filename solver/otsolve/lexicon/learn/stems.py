"""The URs that a stem may have, given a few of its forms and a grammar.

By Bayes' rule, p(UR | forms) ∝ p(UR) Π p(form | UR). Where the grammar neutralises a contrast, the
forms leave it open, and the prior decides: speakers guess by the frequencies in their lexicon
(Ernestus and Baayen 2003). So the prior is a model of the learned stems, segment by segment.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import log

import numpy as np

from otsolve.lexicon.alignment import ABSENT
from otsolve.lexicon.learn.generated import Generated
from otsolve.lexicon.learn.grammar import LexicalGrammar, UrChoices
from otsolve.lexicon.learn.language import OvertForm
from otsolve.model.arrays import Floats
from otsolve.phonology.inventory import Form

_NEGLIGIBLE = 1e-4
"""A UR that is less probable than this, beside the best, is dropped."""

_MOST = 200
"""The most URs that are tried of those with several changes."""

_PSEUDOCOUNT = 0.5


class Stems:
    """Infers the URs of stems under a grammar whose candidates are generated."""

    def __init__(self, grammar: LexicalGrammar, gen: Generated) -> None:
        self._grammar, self._gen = grammar, gen
        singles, roots = grammar.lexicon.singles, grammar.language.roots
        stems = [ur for meaning, ur in singles.items() if meaning in roots and ur]
        self._counts = Counter(key for ur in stems for key in _places(ur))
        self._total = self._counts.total() + _PSEUDOCOUNT * 2 * len(gen.alternations.alternants)

    def posterior(self, meaning: str, forms: Sequence[OvertForm]) -> dict[Form, float]:
        """The probability of each UR that is not negligible, likeliest first, if there is any.

        From the best UR that the allomorphs suggest, each change is tried alone, and then together
        with the others that were not ruled out.
        """
        heard = (form.allomorphs[form.word.meanings.index(meaning)] for form in forms)
        known = self._grammar.lexicon.urs.get(meaning, {})
        scores: dict[Form, float] = {}

        def score(urs: Sequence[Form]) -> None:
            if new := [ur for ur in dict.fromkeys(urs) if ur not in scores]:
                scores.update(zip(new, self._scores(meaning, forms, new).tolist(), strict=True))

        score([*known, *self._gen.urs(heard)])
        base = max(scores, key=scores.__getitem__)
        sites = [ABSENT, *(part for segment in base for part in (segment, ABSENT))]
        changes = [
            {s: _joined([*sites[:place], s, *sites[place + 1 :]]) for s in self._sources(site)}
            for place, site in enumerate(sites)
        ]
        score([*(ur for options in changes for ur in options.values()), *self._swapped(base)])
        if scores[base] > -np.inf:
            gains = [{s: scores[ur] - scores[base] for s, ur in site.items()} for site in changes]
            score(_combined(gains))
        best = max(scores.values())
        odds = {ur: np.exp(s - best) for ur, s in scores.items() if s > best + log(_NEGLIGIBLE)}
        ranked = sorted(odds, key=lambda ur: -round(odds[ur], 6))
        return {ur: float(odds[ur] / sum(odds.values())) for ur in ranked}

    def _sources(self, surface: str) -> list[str]:
        """What GEN can make a segment from, or what it can delete."""
        segments = [ABSENT, *self._gen.alternations.alternants]
        return [segment for segment in segments if self._gen.space.yields(segment, surface)]

    def _swapped(self, form: Form) -> Iterator[Form]:
        for at in range(len(form) - 1):
            if self._gen.alternations.may_swap(form[at], form[at + 1]):
                yield (*form[:at], form[at + 1], form[at], *form[at + 2 :])

    def _scores(self, meaning: str, forms: Sequence[OvertForm], urs: Sequence[Form]) -> Floats:
        """The log of each UR's prior times its likelihood."""
        grammar, words = self._grammar, []
        for ur, form in product(urs, forms):
            entries = [{ur: 0.0} if m == meaning else grammar.entry(m) for m in form.word.meanings]
            words.append(UrChoices(form.word.label, entries, form.word.roots))
        targets = [form.target for form in forms] * len(urs)
        joint = grammar.joint(list(zip(grammar.choose(words), targets, strict=True)))
        with np.errstate(divide="ignore"):
            likelihoods = np.log(list(map(sum, joint))).reshape(len(urs), len(forms))
        scores: Floats = likelihoods @ [form.share for form in forms] + list(map(self._prior, urs))
        return scores

    def _prior(self, ur: Form) -> float:
        return sum(log((self._counts[key] + _PSEUDOCOUNT) / self._total) for key in _places(ur))


def _places(ur: Form) -> list[tuple[str, bool]]:
    """Each segment, and whether it is the last. A null UR is as likely as an unseen segment."""
    return [(s, place == len(ur)) for place, s in enumerate(ur, 1)] or [(ABSENT, True)]


def _joined(sites: Sequence[str]) -> Form:
    return tuple(filter(None, sites))


def _combined(gains: Sequence[dict[str, float]]) -> list[Form]:
    """The best choices of a segment for every site, were their gains independent: a beam search."""
    beam: list[tuple[float, list[str]]] = [(0.0, [])]
    for site in gains:
        beam = [(total + gain, [*chosen, s]) for total, chosen in beam for s, gain in site.items()]
        beam.sort(key=lambda option: -option[0])
        beam = [option for option in beam[:_MOST] if option[0] > beam[0][0] + log(_NEGLIGIBLE)]
    return [_joined(chosen) for _, chosen in beam]
