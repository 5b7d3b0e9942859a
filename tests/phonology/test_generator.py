"""The lattice against a plain enumeration, judged by regular expressions."""

import re
from itertools import product
from random import Random
from unicodedata import normalize

import pytest

from otsolve.model.project import Changes, Faithfulness, Markedness, Phonology, Segment
from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice.paths import paths

SEGMENTS = (
    Segment("t", {"place": "coronal"}),
    Segment("d", {"place": "coronal", "voice": "+"}),
    Segment("p", {"place": "labial"}),
    Segment("b", {"place": "labial", "voice": "+"}),
    Segment("a", {"back": "+"}),
    Segment("i", {"back": "-"}),
)
CLASSES = {"V": "a i", "C": "[-V]"}
PATTERNS = {  # a pattern and its tier; and the stretches of "#output#" that violate it
    ("[+voice] {C, #}", ""): "[db][tdpb#]",
    ("# C* a", ""): "#[tdpb]*a",
    ("V (C) V", ""): "[ai][tdpb]?[ai]",
    ("a []* i", ""): "a[a-z]*i",
    ("C C*", ""): "[tdpb]+",
    ("[αplace] [-αplace]", ""): "[td][pb]|[pb][td]",
    ("[αplace βvoice][αplace -βvoice]", ""): "td|dt|pb|bp",
    ("[αback] [-αback]", "V"): "a[tdpb]*i|i[tdpb]*a",
    ("[labial -voice] #", "C"): "p[ai]*#",
}
VOICING = dict(zip("tdpb", "dtbp", strict=True))


def generator(changes, markedness=(), faithfulness=("Max",), segments=SEGMENTS, marks=None):
    return Generator(
        Phonology(
            segments,
            changes,
            tuple(Markedness(str(n), *given) for n, given in enumerate(markedness)),
            tuple(Faithfulness(definition, definition) for definition in faithfulness),
            marks or {},
            CLASSES,
        )
    )


def table(gen, *morphemes):
    found = paths(gen.lattice(gen.inventory.read(morphemes)))
    return [(gen.spelling.overt(path.text), path.violations) for path in found]


def stretches(expression, output):
    text = f"#{output}#"
    ends = range(len(text) + 1)
    return sum(bool(re.fullmatch(expression, text[i:j])) for i in ends for j in ends if i < j)


def by_enumeration(word, at_most):
    kept = [[s, VOICING[s], ""] if s in VOICING else [s] for s in word]
    for segments, added in product(product(*kept), product(["", "i"], repeat=len(word) + 1)):
        output = "".join(map(str.__add__, added, [*segments, ""]))
        voiced = [n for n, s in enumerate(segments) if s not in ("", word[n])]
        faithfulness = (
            len(voiced),
            sum(word[n + 1 : n + 2] in ("a", "i") for n in voiced),
            sum(word[n] in "db" for n in voiced),
            segments.count(""),
            added.count("i"),
            added[-1].count("i"),
        )
        if at_most is None or len(voiced) + segments.count("") + added.count("i") <= at_most:
            yield output or "∅", (*(stretches(e, output) for e in PATTERNS.values()), *faithfulness)


@pytest.mark.parametrize("at_most", [None, 0, 1, 2])
def test_candidates_violations_and_counts(at_most):
    faithfulness = (
        *("Ident(voice)", "Ident(voice) / _ V", "Ident of [+voice]"),
        *("Max(C)", "Dep", "Dep-V / _ #"),
    )
    gen = generator(Changes({"voice": "C"}, "C", "i", at_most), PATTERNS, faithfulness)
    random = Random(at_most or 0)
    words = ["".join(random.choices("tdpbai", k=length)) for length in (3, 0, 1, 2, 3, 3)]
    for word in words:
        expected = list(by_enumeration(word, at_most))
        assert sorted(table(gen, word[:1], word[1:])) == sorted(set(expected))
        assert gen.lattice_of(f"{word[:1]}+{word[1:]}").count() == len(expected)


def test_a_morpheme_boundary_is_seen_only_where_a_pattern_names_it():
    gen = generator(Changes(), [("t d",), ("t + d",), ("+ V",)])
    assert table(gen, "atd", "a") == [("atda", (1, 0, 1, 0))]
    assert table(gen, "at", "", "da") == [("atda", (1, 1, 0, 0))]


def test_faithfulness_to_all_but_the_last_morpheme():
    gen = generator(Changes({"voice": "C"}), faithfulness=["Ident(voice) / _ []* +"])
    assert dict(table(gen, "at", "b")) == {"atb": (0,), "atp": (0,), "adb": (1,), "adp": (1,)}


def test_a_bare_feature_changes_only_where_it_has_a_value():
    outcomes = generator(Changes({"place": "", "back": ""})).editor.outcomes()
    assert outcomes == {old: [new] for old, new in ["tp", "db", "pt", "bd", "ai", "ia"]}


def test_stress_is_written_before_the_onset_and_falls_once():
    changes = Changes({"stress": ""}, exactly_one="ˈV")
    gen = generator(changes, [("# C* [-stress]",)], marks={"stress": "ˈV"})
    assert dict(table(gen, "ˈpda", "ptia")) == {
        "ˈpdaptia": (0, 0),
        "pdapˈtia": (1, 0),
        "pdaptiˈa": (1, 0),
    }
    read = gen.inventory.read
    assert read(["paˈt", "a"]) == read(["pat", "'a"]) == read(["pa.ˈt", "a"])


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_long_symbols_and_look_alikes(form):
    segments = tuple(Segment(normalize(form, s)) for s in ["a", "i", "ã", "t", "ʃ", "tʃ", "ɡ"])
    marks = {"long": "Vː", "high": "V\N{COMBINING ACUTE ACCENT}"}
    gen = generator(Changes({"high": ""}), [("tʃ",), ("[+long]",)], segments=segments, marks=marks)
    for typed in "NFC", "NFD":
        assert table(gen, normalize(typed, "tʃá:gãt ʃ")) == [
            ("tʃáːɡãtʃ", (1, 1, 0)),
            ("tʃaːɡãtʃ", (1, 1, 0)),
        ]
