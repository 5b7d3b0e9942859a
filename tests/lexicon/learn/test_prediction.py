from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from otsolve import (
    cross_validate_urs,
    learn_urs,
    predict_words,
    read_project,
    rich_base,
    running_on,
)
from otsolve.model.project import Word
from otsolve.runtime.errors import InputError
from tests.running import EXAMPLES, otsolve, otsolve_json

DUTCH = read_project(EXAMPLES / "dutch.toml")
RELEASED = Path(__file__).with_name("dutch-grammar-1.json")


@cache
def weights():
    return learn_urs(DUTCH).weights


def chances(forms):
    return {form.output: round(form.predicted, 2) for form in forms if form.predicted > 0.005}


def test_a_neutralised_form_leaves_a_stem_in_doubt_and_another_settles_it():
    found = predict_words(DUTCH, weights(), ["[pat]-PL"])
    assert chances(found.predictions) == {"pata": 0.5, "pada": 0.5}
    assert {stem.ur for stem in found.stems} == {"pat", "pad"}
    found = predict_words(DUTCH, weights(), ["wug"], heard=[Word("wug-PL", "pad-a")])
    assert (chances(found.predictions), found.stems[0].ur) == ({"pat": 1}, "pad")
    assert found.stems[0].probability > 0.99


def test_a_known_stem_is_in_doubt_too_except_in_the_papers_model():
    assert chances(predict_words(DUTCH, weights(), ["tree-PL"]).predictions).keys() == {
        "bata",
        "bada",
    }
    listed = learn_urs(DUTCH, urs="allomorphs").weights
    assert chances(predict_words(DUTCH, listed, ["tree-PL"]).predictions) == {"bata": 1}


def test_the_guess_follows_the_lexicon():
    stems = "pad", "tad", "dad", "bad"
    more = [Word(s, f"{s[:2]}t") for s in stems] + [Word(f"{s}-PL", f"{s}-a") for s in stems]
    project = replace(DUTCH, words=(*DUTCH.words, *more))
    [first, _] = predict_words(project, learn_urs(project).weights, ["[mamat]-PL"]).stems
    assert (first.ur, first.probability) == ("mamad", pytest.approx(5.5 / 7, abs=0.01))


def test_a_new_stem_may_have_lost_a_segment():
    project = read_project(Path(__file__).parents[1] / "languages" / "deletion.toml")
    forms = predict_words(project, learn_urs(project).weights, ["[tuhu]-PASS"]).predictions
    assert {"tuhuia", "tuhukia", "tuhuria"} <= chances(forms).keys()
    assert forms[0].predicted < 0.6


@pytest.mark.parametrize(
    ("heard", "message"),
    [
        ("wug", "not one GLOSS=FORM"),
        ("bush=mat", "no new morpheme"),
        ("wug-PLL=pad-a", 'only one morpheme may be new, not wug and PLL (did you mean "PL"'),
        ("wug=paz", "not a segment"),
        ("wug-PL=pad-m", 'no one UR of "wug" gives "padm"'),
    ],
)
def test_bad_new_stems(heard, message):
    done = otsolve("ur", "predict", EXAMPLES / "dutch.toml", "wug", "--heard", heard)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr


def test_a_grammar_that_the_first_release_saved():
    words = "bush", "bush-PL", "tree-PL", "/bad/"
    found = otsolve_json("ur", "predict", EXAMPLES / "dutch.toml", *words, "--grammar", RELEASED)
    likely = [form["output"] for form in found["predictions"] if form["predicted"] > 0.99]
    assert likely == ["mat", "mada", "bata", "bat"]


def test_the_base_of_listed_tableaux_is_sampled_too():
    french = read_project(EXAMPLES / "french.toml")
    known = learn_urs(french).weights
    parts = [rich_base(french, known, size=3, seed=seed) for seed in (0, 1)]
    assert [(len(part.mappings), part.complete) for part in parts] == [(3, False)] * 2
    assert parts[0].mappings != parts[1].mappings
    assert rich_base(french, known).complete


def test_a_held_out_word_is_not_seen_and_no_morpheme_is_lost():
    odd = Word("go", "pam"), Word("go-PL", "dam-a"), Word("tree-PL", "bat-a")
    with running_on(1):
        found = cross_validate_urs(replace(DUTCH, words=(*DUTCH.words, *odd)), folds=6)
    assert (found.tested, found.untested) == (6, ("flower",))
    assert all(form.predicted < 0.01 for form in found.words if form.word.startswith("go"))
    assert found.correct == sum(form.output == form.likeliest for form in found.words)


def test_cross_validation_needs_a_word_to_hold_out():
    with pytest.raises(InputError, match="no word can be held out"):
        cross_validate_urs(replace(DUTCH, words=(Word("x", "mat"), Word("y", "bat"))))
