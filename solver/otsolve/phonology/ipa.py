"""Features for the IPA.

The name of a sound comes from CLTS (Anderson et al. 2018), by way of ``linse``, and its features
from ``soundvectors`` (Rubehn et al. 2024). Three things are brought in line with the textbooks:
every feature is + or −, central vowels and [a] are [+back], and consonants have a ``place``.
"""

import re
from collections.abc import Mapping
from functools import cache
from unicodedata import normalize

ABBREVIATIONS = {
    "syl": "syllabic",
    "son": "sonorant",
    "cons": "consonantal",
    "cont": "continuant",
    "delrel": "delayed_release",
    "lat": "lateral",
    "nas": "nasal",
    "strid": "strident",
    "voi": "voice",
    "sg": "spread_glottis",
    "cg": "constricted_glottis",
    "ant": "anterior",
    "cor": "coronal",
    "distr": "distributed",
    "lab": "labial",
    "dorsal": "dorsal",
    "hi": "high",
    "lo": "low",
    "back": "back",
    "round": "round",
    "velaric": "click",
    "tense": "tense",
    "long": "long",
}
"""The library's name for each feature, and ours. A project may use either."""

FEATURES = (*ABBREVIATIONS.values(), "place")

UNDER_PLACE = (
    *("labial", "coronal", "dorsal", "anterior", "distributed", "strident"),
    *("high", "low", "back", "round"),
)
"""The features that go along when a consonant changes its place."""

CLASSES = {"V": "[+syllabic]", "C": "[-syllabic]"}

MARKS = {
    "ˈ": ("stress", "ˈ[+syllabic]"),
    "ˌ": ("secondary_stress", "ˌ[+syllabic]"),
    "ː": ("long", "[+syllabic]ː"),
    "\N{COMBINING ACUTE ACCENT}": ("high_tone", "[+syllabic]\N{COMBINING ACUTE ACCENT}"),
    "\N{COMBINING GRAVE ACCENT}": ("low_tone", "[+syllabic]\N{COMBINING GRAVE ACCENT}"),
    "\N{COMBINING MACRON}": ("mid_tone", "[+syllabic]\N{COMBINING MACRON}"),
    "\N{COMBINING CIRCUMFLEX ACCENT}": ("falling_tone", "[+syllabic]\u0302"),
    "\N{COMBINING CARON}": ("rising_tone", "[+syllabic]\N{COMBINING CARON}"),
}
"""The signs that are marks on a segment and no part of it: each one's feature, and who bears it."""

_PLACES = {
    "lab": "labial",
    "cor": "coronal",
    "dorsal": "dorsal",
    "pharyngeal": "pharyngeal",
    "laryngeal": "glottal",
}
_TYPED = str.maketrans({"'": "ˈ", "’": "ˈ", "‘": "ˈ", ":": "ː", "g": "ɡ"})
_LETTER = r"[^\W\d_\u02b0-\u02ff]"
DIACRITIC = r"[\u0303\u0305-\u030b\u030d-\u036f\u02b0-\u02c7\u02de-\u02e4ⁿ]"
"""What makes another segment of the letter before it. The signs of ``MARKS`` do not."""
_SYMBOL = re.compile(rf"{_LETTER}(?:[\u035c\u0361]{_LETTER}|{DIACRITIC})*")


@cache
def name_of(symbol: str) -> str:
    """What CLTS calls a sound.

    >>> name_of("ɾ")
    'voiced alveolar tap consonant'
    """
    from linse.annotate import clts

    # With a known sound beside it, an unknown one draws no warning.
    name: str = clts([normalize("NFD", symbol).translate(_TYPED), "a"])[0]
    return name


@cache
def features_of(symbol: str) -> Mapping[str, str] | None:
    """The features of a segment, if it is IPA.

    >>> features_of("tʃ")["delayed_release"], features_of("ŋ")["place"], features_of("Q")
    ('+', 'dorsal', None)
    """
    from soundvectors import SoundVectors

    name = name_of(symbol)
    if symbol[:1].isupper() or not name.endswith(("consonant", "vowel", "diphthong")):
        return None  # capitals are cover symbols, whatever sound some corpus has used them for
    has = {key for key, value in SoundVectors().get_vec(name, False).items() if value == 1}
    if not name.endswith("consonant") and ("front" not in has or symbol[0] == "a"):
        has.add("back")
    place = next((place for key, place in _PLACES.items() if key in has), "0")
    values = {ours: "+" if theirs in has else "-" for theirs, ours in ABBREVIATIONS.items()}
    return values | {"place": "palatal" if " palatal " in name else place}


def marks_in(text: str) -> list[str]:
    """The signs of ``MARKS`` that a text has."""
    text = normalize("NFD", text).translate(_TYPED)
    return [sign for sign in MARKS if sign in text]


def symbols_in(text: str) -> list[str]:
    """The letters of a text, each with its diacritics but without its marks.

    >>> symbols_in("ˈtʰá:.t͡ʃ")
    ['tʰ', 'a', 't͡ʃ']
    """
    plain = normalize("NFD", text).translate(_TYPED).translate(dict.fromkeys(map(ord, MARKS)))
    return _SYMBOL.findall(plain)
