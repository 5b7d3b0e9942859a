"""Made-up problem sets: random stems and affixes under a few common rules in a random order.

The order often makes a rule opaque. The rules are rewritings of strings, and share nothing with the
search or with the lattice.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from otsolve import Paradigm, Paradigms

_V, _C = "[aeiouə]", "[^aeiouə]"


def _rule(pattern: str, old: str = "", new: str = "") -> Callable[[str], str]:
    """Each match becomes ``new`` or, letter for letter, what ``new`` has in place of ``old``."""
    table = str.maketrans(old, new) if old else None
    return lambda form: re.sub(pattern, lambda m: m[0].translate(table) if table else new, form)


def _both(*rules: Callable[[str], str]) -> Callable[[str], str]:
    return lambda form: rules[1](rules[0](form))


RULES = {
    "final devoicing": _rule("[bdɡz]$", "bdɡz", "ptks"),
    "intervocalic voicing": _rule(f"(?<={_V})[ptk](?={_V})", "ptk", "bdɡ"),
    "spirantisation": _rule(f"(?<={_V})[bdɡ](?={_V})", "bdɡ", "βðɣ"),
    "postnasal voicing": _rule("(?<=[mnŋ])[ptk]", "ptk", "bdɡ"),
    "nasal assimilation": _both(_rule("n(?=[pbm])", new="m"), _rule("n(?=[kɡ])", new="ŋ")),
    "voicing assimilation": _both(
        _rule("[bdɡz](?=[ptksʃ])", "bdɡz", "ptks"), _rule("[ptks](?=[bdɡz])", "ptks", "bdɡz")
    ),
    "nasalisation": _rule("[ptkbdɡ](?=[mn])", "ptkbdɡ", "mnŋmnŋ"),
    "palatalisation": _rule("[sz](?=i)", "sz", "ʃʒ"),
    "rhotacism": _rule(f"(?<={_V})s(?={_V})", new="r"),
    "height harmony": _rule("(?<=[eo])[^a]*", "iu", "eo"),
    "umlaut": _rule(f"a(?={_C}+i)", new="e"),
    "final raising": _rule("[eo]$", "eo", "iu"),
    "elision": _rule(f"{_V}(?={_V})"),
    "gliding": _rule(f"[iu](?={_V})", "iu", "jw"),
    "glottal insertion": _rule(f"(?<={_V})(?={_V})", new="ʔ"),
    "epenthesis": _rule(f"(?<={_C})(?={_C}(?!{_V}))", new="i"),
    "cluster simplification": _rule(f"(?<={_C}){_C}(?!{_V})"),
    "final stop deletion": _rule("[ptk]$"),
    "apocope": _rule(f"(?<={_V}{_C}){_V}$"),
    "syncope": _rule(f"(?<={_V}{_C})[iu](?={_C}{_V})"),
    "degemination": _rule(rf"({_C})(?=\1)"),
}


@dataclass(frozen=True)
class MadeUp:
    """The URs of the stems and of each cell's prefix and suffix, and the rules in order."""

    stems: tuple[str, ...]
    affixes: tuple[tuple[str, str], ...]
    rules: tuple[str, ...]

    def forms(self, stem: str) -> tuple[str, ...]:
        """The paradigm of a stem."""
        forms = [prefix + stem + suffix for prefix, suffix in self.affixes]
        for rule in self.rules:
            forms = list(map(RULES[rule], forms))
        return tuple(forms)

    def table(self) -> Paradigms:
        """The problem set."""
        rows = (Paradigm(f"stem{n}", self.forms(stem)) for n, stem in enumerate(self.stems))
        return Paradigms(tuple(f"cell{n}" for n in range(len(self.affixes))), tuple(rows))

    def accepts(self, meaning: str, ur: str) -> bool:
        """Whether a UR does as well as the true one, under the true rules and affixes."""
        return self.forms(ur) == self.forms(self.stems[int(meaning.removeprefix("stem"))])


def made_up(seed: int, rules: Sequence[str] = (), stems: int = 24) -> MadeUp:
    """A language with these rules, or else three. Each makes at least three stems' words differ."""
    random = Random(seed)

    def morpheme(*shapes: str) -> str:
        letters = {"C": "ptkbdɡszmnnlr", "V": "aeiou"}
        return "".join(random.choice(letters[slot]) for slot in random.choice(shapes))

    while True:
        affixes = [("", "")] * (random.random() < 0.7)
        while len(affixes) < random.randint(3, 5):
            prefixed = random.random() < 0.25
            affix = morpheme("CV", "V", "VC") if prefixed else morpheme("V", "CV", "VC", "CVC")
            affixes.append((affix, "") if prefixed else ("", affix))
        roots = (morpheme("CVC", "CVC", "CVCVC", "CVCV", "CVCC", "VCVC") for _ in range(stems))
        order = tuple(rules or random.sample(sorted(RULES), 3))
        language = MadeUp(tuple(roots), tuple(affixes), order)
        if all(_alternating(language, rule) >= 3 for rule in order):
            return language


def _alternating(language: MadeUp, rule: str) -> int:
    """The number of stems with some forms that a rule changes, and some that it does not."""
    others = MadeUp(language.stems, language.affixes, tuple(r for r in language.rules if r != rule))
    pairs = (zip(language.forms(stem), others.forms(stem), strict=True) for stem in language.stems)
    return sum(len({one == other for one, other in row}) == 2 for row in pairs)
