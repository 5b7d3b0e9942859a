from dataclasses import replace

import docx
import pytest

from otsolve import learn_urs, predict_words, ur_tableaux
from otsolve.formats.files import read_tableaux
from otsolve.formats.project.reader import read_project
from otsolve.lexicon.learn.fitting import UR_PRIOR
from otsolve.maxent.fit import fit_maxent
from otsolve.model.project import Changes, Word
from otsolve.runtime.errors import InputError, LimitError
from otsolve.runtime.limits import limited
from tests.running import EXAMPLES, otsolve, otsolve_json

DUTCH = EXAMPLES / "dutch.toml"


def with_words(*words):
    return replace(read_project(DUTCH), words=tuple(Word(*word) for word in words))


def violated(tableaux, word):
    names = tableaux.constraints.names
    return {
        row.hidden: {name: n for name, n in zip(names, row.violations, strict=True) if n}
        for row in tableaux[tableaux.inputs.index(word)].candidates
    }


def test_tableau_11_of_the_paper():
    assert violated(ur_tableaux(read_project(DUTCH)), "bush-PL") == {
        "/mat+a/ [mata]": {"Inter[+V]": 1, "bush → /mad/": 1},
        "/mad+a/ [mata]": {"Ident(voice)": 1, "Inter[+V]": 1, "bush → /mat/": 1},
        "/mat+a/ [mada]": {"Ident(voice)": 1, "bush → /mad/": 1},
        "/mad+a/ [mada]": {"bush → /mat/": 1},
    }


def test_null_allomorphs_and_repeated_morphemes():
    project = with_words(("x-PL", "ma-∅"), ("x-PL-PL", "ma-m-a"))
    rows = violated(ur_tableaux(project), "x-PL-PL")
    assert len(rows) == 9
    assert rows["/ma+∅+∅/ [ma]"] == {"PL → /m/": 2, "PL → /a/": 2}
    assert rows["/ma+m+a/ [mama]"] == {"PL → /∅/": 2, "PL → /m/": 1, "PL → /a/": 1}
    urs = learn_urs(project).lexicon[1].urs
    assert sum(ur.contexts["x-PL-PL"] for ur in urs) == pytest.approx(1)


def test_rows_of_one_form_add_up_and_an_unheard_form_is_no_allomorph():
    tableaux = ur_tableaux(with_words(("x", "mat", 2), ("x", "mad", 0), ("x", "mat", 3)))
    assert [(o.output, o.count) for o in tableaux.observations()] == [("mat", 5)]
    assert tableaux.constraints.names[3:] == ("x → /mat/",)


@pytest.mark.parametrize("name", ["paka", "french"])
def test_exported_tableaux_give_the_same_fit(name, tmp_path):
    path, project = tmp_path / "tableaux.csv", EXAMPLES / f"{name}.toml"
    assert otsolve("ur", "tableaux", project, "-o", path).exit_code == 0
    fit = fit_maxent(read_tableaux(path), UR_PRIOR, normalize=True)
    summed = learn_urs(read_project(project), urs="allomorphs")
    assert fit.objective == pytest.approx(summed.objective, abs=1e-6)


def test_exported_tableaux_answer_ranking_questions(tmp_path):
    otsolve("ur", "tableaux", EXAMPLES / "turkish.toml", "-o", path := tmp_path / "turkish.csv")
    ranking = otsolve_json("check", path)["ranking"]
    assert ranking.index("Ident(voice)") < ranking.index("*CodaVoice")


def test_a_saved_grammar_and_typed_weights(tmp_path):
    otsolve("ur", "learn", DUTCH, "--save", saved := tmp_path / "dutch.json")
    typed = "--weight", "*CodaVoice=0"
    outputs = [
        otsolve_json("ur", "predict", DUTCH, "/bad/", "--grammar", saved, *more)["predictions"][0]
        for more in ((), typed)
    ]
    assert [form["output"] for form in outputs] == ["bat", "bad"]


@pytest.mark.parametrize("command", ["learn", "rich-base", "tableaux", "predict bush-PL"])
def test_every_command_has_a_readable_report(command, tmp_path):
    name, *words = command.split()
    assert "mada" in otsolve("ur", name, DUTCH, *words, "--all").stdout
    otsolve("ur", name, DUTCH, *words, "-o", page := tmp_path / "page.html")
    assert "mada" in page.read_text("utf-8")


def test_an_unconverged_fit_says_so():
    fit = otsolve_json("ur", "learn", DUTCH, "--max-iterations", 1, status=3)
    assert not fit["converged"]


def test_a_vast_candidate_space_is_refused_before_it_is_listed():
    project = with_words(("short", "pat"), ("long", "pata" * 50))
    with pytest.raises(LimitError, match=r'for "long" alone.*at_most'):
        ur_tableaux(project)
    phonology = replace(project.phonology, changes=Changes({"voice": ""}, at_most=1))
    restricted = replace(project, phonology=phonology)
    assert len(ur_tableaux(restricted).outputs) == 3 + 101
    with limited(candidates=103), pytest.raises(LimitError, match="104 candidates"):
        ur_tableaux(restricted)


def test_so_are_too_many_combinations_of_urs():
    words = [("-".join("x" * 40), "-".join(form * 40)) for form in "am"]
    with pytest.raises(LimitError, match=f"{2**40:,} inputs"):
        learn_urs(with_words(*words))


@pytest.mark.parametrize(
    ("words", "weights", "message"),
    [
        (["bsh-PL"], {}, r'no morpheme "bsh" \(did you mean "bush"'),
        (["/baz/"], {}, '"z" .* is not a segment'),
        ("bush", {}, "words must be a list"),
        (["bush"], {"Ident(voce)": 1}, r'did you mean "Ident\(voice\)"'),
    ],
)
def test_bad_questions(words, weights, message):
    project = read_project(DUTCH)
    known = dict.fromkeys(ur_tableaux(project).constraints, 1)
    with pytest.raises(InputError, match=message):
        predict_words(project, known | weights, words)


def test_the_summary_leaves_the_fit_to_a_document(tmp_path):
    assert "Log likelihood" not in otsolve("ur", "learn", DUTCH).stdout
    otsolve("ur", "learn", DUTCH, "-o", paper := tmp_path / "paper.docx")
    assert any("Log likelihood" in each.text for each in docx.Document(paper).paragraphs)
