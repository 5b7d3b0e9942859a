import re
from itertools import product

import numpy as np
import pytest

from otsolve import InputError, LimitError, read_tableaux, typology
from otsolve.ranking.ercs.bounding import contender_mask
from otsolve.typologies.syllables import FURTHER, TABLE_1, generate_syllables
from tests.running import EXAMPLES, otsolve


def rows(tableaux):
    return {(t.input, c.output, c.violations) for t in tableaux for c in t.candidates}


def brute_force(string, names):
    """Every output of up to three syllables, with every number of input Cs and Vs it can keep."""
    shapes = ["C" * o + "V" * n + "C" * c for o, n, c in product(range(3), (1, 2), range(3))]
    found = set()
    for syllables in (s for n in range(4) for s in product(shapes, repeat=n)):
        segments = "".join(syllables)
        for keep in product((0, 1), repeat=len(string)):
            kept = "".join(s for s, k in zip(string, keep, strict=True) if k)
            if len(kept) < len(syllables) or not re.search(".*".join(kept), segments):
                continue
            marks = {
                "Onset": sum(s[0] == "V" for s in syllables),
                "*Coda": sum(s[-1] == "C" for s in syllables),
                "*ComplexCoda": sum(s.endswith("CC") for s in syllables),
                "*ComplexOnset": sum(s.startswith("CC") for s in syllables),
                "*ComplexNucleus": sum("VV" in s for s in syllables),
                "Dep": len(segments) - len(kept),
                "Max": len(string) - len(kept),
            }
            for x in "CV":
                marks[f"*{x}"] = segments.count(x)
                marks[f"Dep{x}"] = segments.count(x) - kept.count(x)
                marks[f"Max{x}"] = string.count(x) - kept.count(x)
            found.add((string, ".".join(syllables) or "∅", tuple(marks[name] for name in names)))
    found = sorted(found)
    wins = contender_mask(np.array([row[2] for row in found], float))
    return {row for row, won in zip(found, wins, strict=True) if won}


def test_the_papers_system_has_414_profiles_and_36_languages():
    tableaux = generate_syllables()
    assert len(tableaux) == 62
    assert len({(string, violations) for string, _, violations in rows(tableaux)}) == 414
    assert len(list(typology(tableaux))) == 36


def test_it_is_the_system_in_the_corpus(corpus):
    theirs, ours = read_tableaux(corpus / "otsoft/syllables.txt"), generate_syllables()
    assert (ours.constraints, ours.inputs) == (theirs.constraints, theirs.inputs)
    assert rows(ours) == rows(theirs)


@pytest.mark.parametrize("names", [TABLE_1 + FURTHER, ("Onset", "*Coda", "Max", "Dep")])
@pytest.mark.parametrize("string", ["VC", "CCC", "VVC"])
def test_contenders_agree_with_brute_force(string, names):
    generated = generate_syllables(inputs=[string], constraints=names)
    assert rows(generated) == brute_force(string, names)


def test_free_insertion_still_gives_a_finite_tableau():
    tableaux = generate_syllables(inputs=["V"], constraints=["Onset", "*Coda", "Max"])
    assert set(tableaux.outputs) == {"CV", "CCV", "CVV", "CCVV"}


def test_a_long_input_keeps_its_faithful_parse_and_few_ties():
    [tableau] = generate_syllables(inputs=["CVCCV" * 4 + "V" * 6], ties=2)
    assert tableau.input in {candidate.output.replace(".", "") for candidate in tableau.candidates}
    profiles = [candidate.violations for candidate in tableau.candidates]
    assert max(map(profiles.count, profiles)) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"inputs": ["CAT"]}, '"CAT" is not an input'),
        ({"inputs": "CV"}, "a list of strings"),
        ({"constraints": ["Onsett"]}, 'did you mean "Onset"'),
        ({"length": 0}, "length must be"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(InputError, match=message):
        generate_syllables(**options)


def test_too_many_inputs_are_refused():
    with pytest.raises(LimitError, match="up to 40 segments"):
        generate_syllables(length=40)


def test_the_command_writes_the_example(tmp_path):
    assert otsolve("syllables", "--length", 4, "-o", tmp_path / "s.txt").exit_code == 0
    assert read_tableaux(tmp_path / "s.txt") == read_tableaux(EXAMPLES / "syllables.txt")
