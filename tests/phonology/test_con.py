import pytest

import otsolve
from tests.phonology.declaring import marks, project
from tests.running import EXAMPLES, otsolve_json


@pytest.mark.parametrize(
    ("definition", "violations"),
    [
        ("*Voice & NoCoda", 1),
        ("*Voice & NoCoda in syllable", 2),
        ("*Voice & NoCoda in word", 1),
        ("*Voice & *Voice in syllable", 1),
        ("*Voice & *Voice in morpheme", 2),
    ],
)
def test_a_conjunction_is_violated_once_in_each_domain(definition, violations):
    found = marks(
        'inputs = "badbat+dada"\n[markedness]\nNoCoda = "NoCoda"\n"*Voice" = "[-son +voice]"\n'
        f'Both = "{definition}"'
    )
    assert found["bad.bat.da.da"] == (2, 5, violations)


def test_conjoined_faithfulness_gives_a_chain_shift():
    declared = project(
        'inputs = "æ e i"\nfaithfulness = ["Ident(low)", "Ident(high)"]\n'
        '[markedness]\nLeap = "Ident(low) & Ident(high)"\nMid = "[-high]"\nLow = "[+low]"\n'
        '[changes]\nfeatures = "low high tense"'
    )
    ranking = "Leap >> Low >> Mid >> Ident(low) >> Ident(high)"
    assert otsolve.evaluate(declared, ranking=ranking).winners == ("e", "i", "i")


def test_the_ocp_takes_a_value_a_feature_or_nothing():
    text = 'inputs = "pmattk"\nmarkedness = ["OCP(labial)", "OCP(place) of C", "OCP"]'
    assert marks(text) == {"pmattk": (1, 2, 1)}


def test_the_root_is_the_first_morpheme_unless_another_is_marked():
    text = 'inputs = "{}"\nfaithfulness = ["Max-Root", "Max in affix"]\n[changes]\ndelete = "t"'
    assert marks(text.format("at+a"))["aa"] == (1, 0)
    assert marks(text.format("at+√a"))["aa"] == (0, 1)


def test_a_pattern_can_tell_inserted_segments():
    text = 'inputs = "i"\nmarkedness = ["[+inserted] #"]\n[changes]\ninsert = "a"\ninsertions = 2'
    found = marks(text + '\nnever = "a i"')
    assert found == {"i": (0,), "ia": (1,), "iaa": (1,)}


def test_every_standard_constraint_is_defined_and_can_be_declared():
    names = [each["name"] for each in otsolve_json("constraints")["constraints"]]
    usable = [name.replace("(F)", "(voice)") for name in names]
    split = usable.index("Ident")
    declared = project(
        f'inputs = "ta"\nmarkedness = {usable[:split]}\nfaithfulness = {usable[split:]}'
    )
    assert [each.name for each in otsolve.define_constraints(declared).constraints] == usable


def test_a_projects_constraints_are_defined_in_words():
    found = otsolve_json("constraints", EXAMPLES / "yawelmani.toml")["constraints"]
    assert found[0] == {
        "name": "Onset",
        "meaning": "syllable that has no onset",
        "notation": ". [nucleus]",
    }
    assert found[-1]["meaning"].endswith("if the feature is round, in the root")


POSITIONAL = """
inputs = "abda"
faithfulness = ["Ident(voice) in onset", "Ident(voice)", "Ident(voice) of [labial] in root in coda"]
[changes]
features = "voice"
[markedness]
"*Voice" = "[-son +voice]"
Both = "Ident(voice) in onset & Ident(voice) in onset in word"
"*pt" = "p t"
"""


def test_faithfulness_is_confined_to_a_position_in_the_output():
    found = marks(POSITIONAL)
    assert {parse: found[parse][1:] for parse in ("a.pta", "ap.ta", "apt.a", "ap.da")} == {
        "a.pta": (1, 1, 2, 2, 0),
        "ap.ta": (0, 1, 1, 2, 1),
        "apt.a": (0, 1, 0, 2, 1),
        "ap.da": (0, 0, 0, 1, 1),
    }


@pytest.mark.parametrize("check", [otsolve.check, otsolve.serial_check])
@pytest.mark.parametrize(("position", "fits"), [("onset", True), ("coda", False)])
def test_only_faithfulness_to_onsets_gives_final_devoicing(check, position, fits):
    declared = project(
        'mappings = """\ninput output\ndad dat\n"""\nmarkedness = ["[-son +voice]"]\n'
        f'faithfulness = ["Ident(voice) in {position}"]\n[changes]\nfeatures = "voice"'
    )
    assert check(declared).consistent == fits


def test_a_lexical_accent_draws_the_stress_of_a_foot():
    declared = project(
        'inputs = "pata patá"\nmarkedness = ["Trochee", "FtBin"]\n'
        'faithfulness = ["Ident(accent) in [-stress]"]\n[marks]\naccent = "V\u0301"\n'
        '[changes]\nfeatures = "accent"\nnever = ["[+accent]"]\n[prosody]\ncoda = ""'
    )
    ranking = "Ident(accent) in [-stress] >> FtBin >> Trochee"
    assert otsolve.evaluate(declared, ranking=ranking).winners == ("(ˈpa.ta)", "(pa.ˈta)")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('faithfulness = ["Max in coda"]', "line 2.*give Max an environment"),
        ('faithfulness = ["NoCoda"]', "line 2.*this is markedness"),
        ('markedness = ["Max(V)"]', "line 2.*this is faithfulness"),
        ('markedness = "Onset NoCoda"', r'write \["Onset", "NoCoda"\]'),
        ('markedness = ["Onset", "Onset"]', "toml: two constraints"),
        ('markedness = ["Trochee"]', "line 1.*lexical stress"),
    ],
)
def test_a_likely_mistake_is_given_its_cure(settings, message):
    with pytest.raises(otsolve.InputError, match=message):
        project(f'inputs = "ˈtak"\n{settings}')
