"""Syllables and feet, against plain counting and against systems that others have tabulated."""

import re
from collections import Counter

import pytest

import otsolve
from otsolve.ranking.ercs.bounding import contender_mask
from tests.phonology.declaring import marks, project
from tests.running import EXAMPLES


def syllables(parse):
    """Each syllable of a form such as (ˈLH)L: its weight, its stress and its foot, or None."""
    found, feet, foot = [], 0, None
    for sign in re.findall(r"[()]|[ˈˌ]?[LH]", parse):
        feet += sign == "("
        foot = {"(": feet, ")": None}.get(sign, foot)
        found += [(sign[-1], sign[:-1], foot)] * (sign not in "()")
    return found


def counted(parse):
    word, feet = syllables(parse), re.findall(r"\((.*?)\)", parse)
    spans = [[n for n, s in enumerate(word) if s[2] == foot] for foot in range(1, len(feet) + 1)]
    [main] = [span for span, foot in zip(spans, feet, strict=True) if "ˈ" in foot]
    rhythm, last = "".join("x" if stress else "o" for _, stress, _ in word), len(word) - 1
    return {
        "Parse": sum(foot is None for _, _, foot in word),
        "FtBin": sum(foot[1:] == "L" for foot in feet),
        "Trochee": sum(foot[0] in "LH" for foot in feet),
        "Iamb": sum(foot[-2] in "LH" for foot in feet),
        "NonFinality": word[-1][2] is not None,
        "WSP": sum(weight == "H" and not stress for weight, stress, _ in word),
        "SWP": sum(weight == "L" and bool(stress) for weight, stress, _ in word),
        "*Clash": len(re.findall("(?=xx)", rhythm)),
        "*Lapse": len(re.findall("(?=oo)", rhythm)),
        "Align(Ft, L)": sum(span[0] for span in spans),
        "All-Feet-Right": sum(last - span[-1] for span in spans),
        "MainLeft": main[0],
        "Align(Main, Right)": last - main[-1],
        "Align(Word, L)": word[0][2] is None,
        "Align(PrWd, R)": word[-1][2] is None,
    }


@pytest.mark.parametrize(("word", "size"), [("L", 1), ("HL", 6), ("LHHL", 88), ("HLLHL", 300)])
def test_the_metrical_constraints_count_what_they_say(word, size):
    names = list(counted("(ˈL)"))
    found = marks(
        f'inputs = "{word}"\nsegments = "L H"\nmarkedness = {names}\n'
        '[prosody]\nnucleus = "{L, H}"\nheavy = "H"'
    )
    assert len(found) == size
    assert found == {parse: tuple(counted(parse).values()) for parse in found}


@pytest.mark.parametrize(
    ("example", "file", "languages", "profiles"),
    [
        ("ngx", "otworkplace/ngx.csv", 12, 28),
        ("stress", "praat/stress.OTGrammar", 4013, 2059),
        ("syllables", "otsoft/syllables.txt", 36, 414),
    ],
)
class TestTheExampleSystems:
    def test_have_their_known_sizes(self, example, file, languages, profiles):
        declared = otsolve.read_project(EXAMPLES / f"{example}.toml")
        assert len(list(otsolve.typology(declared))) == languages
        assert sum(each.profiles for each in otsolve.contenders(declared).tableaux) == profiles

    def test_have_the_contenders_of_the_corpus(self, example, file, languages, profiles, corpus):
        def contending(tableaux):
            blocks = (tableaux.dense[span.start : span.stop] for span in tableaux.spans)
            return [Counter(map(tuple, block[contender_mask(block)])) for block in blocks]

        ours = otsolve.generate_tableaux(otsolve.read_project(EXAMPLES / f"{example}.toml"))
        assert contending(ours) == contending(otsolve.read_tableaux(corpus / file))


@pytest.mark.parametrize(
    ("heavy", "expected"),
    [
        ("", {"tan.taː": 2, "ta.ntaː": 1, "tant.aː": 2}),
        ('heavy = "[+long]"', {"tan.taː": 1, "ta.ntaː": 1, "tant.aː": 1}),
    ],
)
def test_weight_comes_from_length_and_from_codas(heavy, expected):
    found = marks(f'inputs = "tantaː"\nmarkedness = ["[σ +heavy]"]\n[prosody]\n{heavy}')
    assert found == {parse: (n,) for parse, n in expected.items()}


def test_a_template_limits_the_syllables():
    found = marks(
        'inputs = "taist+a"\nmarkedness = ["*ComplexNucleus", "Align(Morpheme, σ)", "V . V"]\n'
        '[prosody]\nonset = "(C)"\nnucleus = "V (V)"\ncoda = "(s) (t)"'
    )
    assert found == {
        "tais.ta": (1, 1, 0),
        "taist.a": (1, 0, 0),
        "ta.is.ta": (0, 1, 1),
        "ta.ist.a": (0, 0, 1),
    }


@pytest.mark.parametrize(
    ("heard", "parses"),
    [
        ("taˈtata", {"(ta.ˈta).ta", "ta.(ˈta.ta)", "ta.(ˈta).ta"}),
        ("ta.'ta.ta", {"(ta.ˈta).ta", "ta.(ˈta.ta)", "ta.(ˈta).ta"}),
        ("ta(tˈata)", {"ta.(ˈta.ta)"}),
        ("[(ˈta)(ta.ˌta)]", {"(ˈta).(ta.ˌta)"}),
    ],
)
def test_whatever_structure_an_observed_form_shows_is_binding(heard, parses):
    declared = project('markedness = ["Parse"]\n[prosody]\nonset = "C"').observe({"tatata": heard})
    [tableau] = otsolve.generate_tableaux(declared, candidates="all")
    assert {candidate.hidden for candidate in tableau.candidates if candidate.frequency} == parses
