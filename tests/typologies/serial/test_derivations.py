from random import Random

import pytest

from otsolve import (
    Changes,
    Faithfulness,
    InputError,
    LimitError,
    Markedness,
    Phonology,
    Project,
    Prosody,
    derive,
    read_project,
)
from otsolve.runtime.limits import limited
from tests.running import EXAMPLES
from tests.typologies.serial.brute_force import every_derivation, serial_project


def project_of(inputs, changes, marked, faithful=(), prosody=None):
    markedness = tuple(Markedness(name, pattern) for name, pattern in marked.items())
    faithfulness = tuple(Faithfulness(name, name) for name in faithful)
    phonology = Phonology((), changes, markedness, faithfulness, prosody=prosody)
    return Project(phonology=phonology, inputs=tuple(inputs.split()))


def steps(project, ranking):
    return [derivation.steps for derivation in derive(project, ranking=ranking).derivations]


@pytest.mark.parametrize("seed", range(40))
def test_derivations_are_those_of_brute_force(seed):
    project = serial_project(seed)
    judged = every_derivation(project)
    for order in Random(seed).sample(sorted(judged), 2):
        found = {typed: set() for typed in project.inputs}
        for each in derive(project, ranking=project.constraints.ranking(order)).derivations:
            found[each.input].add(tuple(s.split(" ~ ")[0].replace(".", "") for s in each.steps))
        assert found == judged[order]


def test_stress_comes_first_and_then_conditions_syncope():
    marked = {
        "Parse": "Parse",
        "FtBin": "FtBin",
        "Trochee": "Trochee",
        "AFL": "Align(Ft, L)",
        "MainR": "Align(Main, R)",
        "*Weak": "[V +footed -stress]",
    }
    project = project_of("patakasa", Changes(delete="V"), marked, ["Max"], Prosody(onset="C"))
    assert steps(project, "FtBin >> Trochee >> Parse >> *Weak >> Max >> AFL >> MainR") == [
        ("(ˈpa.ta).ka.sa", "(ˌpa.ta).(ˈka.sa)", "(ˌpat).(ˈka.sa)", "(ˌpat).(ˈkas)"),
    ]


def test_a_foot_that_is_built_stays_and_keeps_its_head():
    marked = {"Head": "# [σ -footed]* #", "Iamb": "Iamb", "FtBin": "FtBin", "*i": "i"}
    project = project_of("pati", Changes(delete="V"), marked, ["Max"], Prosody(coda=""))
    assert steps(project, "Head >> Iamb >> FtBin >> *i >> Max") == [("(pa.ˈti)",)]


def test_a_foot_takes_in_an_inserted_vowel():
    marked = {"Parse": "Parse", "FtBin": "FtBin", "Trochee": "Trochee", "NoCoda": "NoCoda"}
    project = project_of("pat", Changes(insert="i"), marked, ["Dep"], Prosody(onset="C"))
    assert steps(project, "Parse >> Trochee >> NoCoda >> FtBin >> Dep") == [("(ˈpat)", "(ˈpa.ti)")]


def test_a_repair_that_needs_two_changes_at_once_is_out_of_reach():
    project = project_of("patk", Changes(delete="C"), {"*C#": "C #"}, ["Max"])
    assert steps(project, "*C# >> Max") == [("patk",)]


def test_roots_and_boundaries_persist():
    marked = {"*t": "t", "*V+V": "V + V"}
    project = project_of("ut+√it", Changes(delete="[]"), marked, ["Max in root", "Max"])
    assert steps(project, "Max in root >> *t >> *V+V >> Max") == [("uit", "it")]


def test_a_tie_with_the_unchanged_form_converges():
    project = project_of("pat", Changes(delete="C"), {"*b": "b"})
    assert steps(project, "*b") == [("pat",)]


def test_the_orders_of_many_tied_changes_are_cut_short_and_it_says_so():
    found = derive(project_of("ta" * 6, Changes(delete="C"), {"*t": "t"}), ranking="*t")
    assert (found.winners, len(found.derivations), found.complete) == (("a" * 6,), 32, False)
    assert "not every order" in str(found)


def test_a_stratum_gives_all_that_its_orders_give():
    project = read_project(EXAMPLES / "lenition.toml")
    found = derive(project, ranking="MaxOnset >> *CC >> Max >> *VTV, Ident")
    assert (found.winners, found.undecided) == (
        ("paka ~ paga", "sapat ~ sabat"),
        ("patka", "sapat"),
    )


def test_an_observed_output_that_is_not_derived_is_named():
    project = read_project(EXAMPLES / "lenition.toml")
    found = derive(project, ranking="MaxOnset >> Max >> *CC >> *VTV >> Ident")
    assert found.errors == ("patka",)
    assert found.evaluation.tableaux.inputs[-1] == "sapat, step 2 from sabat"


def test_a_ranking_must_name_every_constraint():
    with pytest.raises(InputError, match="left out of the ranking"):
        derive(read_project(EXAMPLES / "lenition.toml"), ranking="Max >> Ident")


def test_a_derivation_that_cannot_converge_is_refused():
    project = project_of("a", Changes(insert="t"), {"New": "# [-inserted]"})
    with pytest.raises(LimitError, match="does not converge"):
        derive(project, ranking="New")


def test_an_input_too_far_from_any_syllable_is_refused():
    project = project_of("pttta", Changes(delete="C"), {"*t": "t"}, (), Prosody("C", "V", ""))
    with pytest.raises(InputError, match="no candidate within one change"):
        derive(project, ranking="*t")


def test_a_search_past_the_limit_is_refused():
    project = project_of("ta" * 30, Changes(delete="C"), {"*t": "t"})
    with limited(states=5000), pytest.raises(LimitError, match="derivations of"):
        derive(project, ranking="*t")
