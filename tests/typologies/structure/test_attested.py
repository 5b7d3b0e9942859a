import json

import pytest

from otsolve import (
    ErcSet,
    InputError,
    Observation,
    attested_typology,
    check,
    generate_tableaux,
    hg_attested_typology,
    read_attested,
    read_project,
    typology,
)
from tests.ranking.brute_force import fitting, random_tableaux
from tests.running import EXAMPLES, otsolve
from tests.typologies.brute_force import languages

NGX, KNOWN = EXAMPLES / "ngx.toml", EXAMPLES / "ngx-attested.csv"


def named(forms):
    return [Observation(label, form, features={"language": "L"}) for label, form in forms]


@pytest.mark.parametrize("overt", [False, True])
def test_a_language_matches_if_its_rankings_fit_and_else_there_is_a_conflict(overt):
    excluded = 0
    for seed in range(80):
        tableaux = random_tableaux(seed, 5)
        forms = named((form.input, form.output) for form in tableaux.observations())
        found = attested_typology(tableaux, forms, observed=True, overt=overt)
        assert found.languages == tuple(typology(tableaux, overt=overt))
        orders = set(fitting(tableaux))
        matching = [found.languages[n] for n in found.observed.languages]
        assert sum(language.count for language in matching) == len(orders), seed
        if not overt:
            rankings = languages(tableaux)
            assert {order for each in matching for order in rankings[each.candidates]} == orders
        for each in found.attested:
            assert each.languages == found.observed.languages
            assert sorted([*each.languages, *found.unattested]) == [*range(len(found.languages))]
            assert bool(each.conflict) == (not orders)
            excluded += not orders
    assert excluded


@pytest.mark.parametrize("operation", [attested_typology, hg_attested_typology])
def test_a_project_and_its_tableaux_give_the_same_matches(operation):
    project, known = read_project(NGX), read_attested(KNOWN)
    for data in project, generate_tableaux(project, candidates="all"):
        *predicted, garawa = operation(data, known).attested
        assert all(len(each.languages) == 1 for each in predicted)
        assert (garawa.name, garawa.languages) == ("Garawa", ())
        assert not check(ErcSet.parse(*(str(pair.erc) for pair in garawa.conflict)))


def test_a_form_may_show_its_structure():
    project = read_project(NGX)
    for data in project, generate_tableaux(project):
        for position, language in enumerate(typology(data)):
            forms = named(zip(project.inputs, language.winners, strict=True))
            assert attested_typology(data, forms).attested[0].languages == (position,)
        mixed = named([("σσ", "(σˈσ)"), ("σσσ", "(ˈσσ)σ")])
        assert len(attested_typology(data, mixed).attested[0].conflict) == 2


def test_a_form_needs_a_language():
    with pytest.raises(InputError, match="has no language"):
        attested_typology(read_project(NGX), [Observation("σσ", "ˈσσ")])


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("language,tack\nA,ta\n", 'no such input (did you mean "tak"?)'),
        ("language,tak\nA,tax\n", "no such candidate"),
        ("language,tak\nA,\n", "this language has no forms"),
        ("language,tak\n,ta\n", "give the language a name"),
        ("language,tak\n", "no languages under the header"),
        ("tak,ip\nta,i\n", "head one column language"),
    ],
)
def test_a_bad_table_is_named_with_the_cause(table, cause, tmp_path):
    (file := tmp_path / "known.csv").write_text(table)
    done = otsolve("typology", EXAMPLES / "cv.txt", "--attested", file)
    assert (done.exit_code, "known.csv" in done.stderr, cause in done.stderr) == (2, True, True)


def test_a_table_may_be_wide_or_long_with_gaps_notes_and_variation(tmp_path):
    (wide := tmp_path / "wide.csv").write_text("Language;tak;ip;notes\nA;ta ~ tak;?;old\nB;;ip;\n")
    (long := tmp_path / "long.csv").write_text(
        "Language,input,output\nA,tak,ta\nA,tak,tak\nB,ip,ip"
    )
    assert read_attested(wide) == read_attested(long)
    done = otsolve("typology", EXAMPLES / "cv.txt", "--attested", wide, "--json")
    found = json.loads(done.stdout)
    faithful = [n for n, each in enumerate(found["languages"]) if each["winners"][2] == "ip"]
    assert [(a["name"], a["languages"]) for a in found["attested"]] == [("A", []), ("B", faithful)]
