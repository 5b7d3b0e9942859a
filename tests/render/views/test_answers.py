import math
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

import otsolve
from otsolve import Candidate, ErcSet, Observation, Tableau, Tableaux
from otsolve.model.results.ranking import Count, Rankings
from tests.render.samples import codas, rows_of, text_of, typology_of

VERDICTS = [
    otsolve.check,
    otsolve.rank,
    otsolve.basis,
    otsolve.dominations,
    otsolve.count,
    otsolve.sample,
    otsolve.predict,
    otsolve.hg_weights,
]


def words_of(value):
    return [line.split() for line in text_of(value).splitlines()]


@pytest.mark.parametrize("operation", VERDICTS)
def test_a_conflict_is_traced_to_input_winner_loser_and_rows(operation):
    data = replace(codas(tak="tak", pat="pa"), rows=np.arange(2, 8))
    text = text_of(operation(data))
    assert "Inconsistent: no " in text.splitlines()[0]
    head, *rows = ([*row[0].split()[-5:], *row[1:]] for row in rows_of(text))
    assert head[-6:] == ["input", "winner", "loser", "rows", "NoCoda", "Max"]
    assert sorted(rows) == [
        ["pat", "pa", "pat", "6,", "5", "W", "L"],
        ["tak", "tak", "ta", "2,", "3", "L", "W"],
    ]


def test_a_bounded_winner_is_called_so():
    data = Tableaux.from_dict("A", {"x": {"a": [1], "b": [0]}}, winners={"x": "a"})
    assert "prefers a to b, which therefore harmonically bounds it" in text_of(otsolve.check(data))


@pytest.mark.parametrize("operation", VERDICTS)
def test_variation_points_to_what_can_model_it(operation):
    text = text_of(
        operation(codas().observe([Observation("tak", "ta"), Observation("tak", "tak")]))
    )
    for phrase in "tak, ta", "otsolve mixture", "otsolve maxent fit", "--most-frequent":
        assert phrase in text


@pytest.mark.parametrize("operation", VERDICTS)
def test_ties_and_unobserved_inputs_are_always_reported(operation):
    contests = {"x": {"a": [0, 1], "twin": [0, 1], "b": [1, 0]}, "unheard": {"c": [0, 1]}}
    result = operation(Tableaux.from_dict("AB", contests, winners={"x": "a"}))
    assert ["x", "a", "twin"] in words_of(result)
    assert "unheard" in text_of(result)


def test_a_basis_is_put_into_words_and_traced():
    text = text_of(otsolve.basis(ErcSet.parse("WWLL", constraints="ABCD")))
    assert text.startswith("Consistent, with 1 ranking condition:\n  1. A or B >> C and D")
    assert "tak: ta ≻ ta.kə" in text_of(otsolve.basis(codas(tak="ta")))


def test_a_basis_for_one_of_several_parses_says_so():
    rows = [Candidate("a", [1, 0], 1, "(a)"), Candidate("a", [0, 1], 1, "[a]")]
    text = text_of(otsolve.basis(Tableaux.of("AB", [Tableau("x", rows)])))
    assert "Another choice fits too" in text
    assert "With these parses" in text


def test_dominations_leave_out_what_follows():
    text = text_of(otsolve.dominations(ErcSet.parse("eWL", "WLe", constraints="ABC")))
    assert "3 dominations, these 2 and what follows from them:\n  A >> B\n  B >> C\n" in text


def test_a_count_of_thousands_of_digits_is_rounded_and_then_given_whole():
    total = math.factorial(2000)
    result = Count(constraints=(), consistent=True, count=total // 2, total=total)
    assert text_of(result).startswith("1.658e+5735 of the 3.316e+5735 rankings fit (50% of all).")
    digits = text_of(result, everything=True).partition("5,736 digits:")[2]
    assert "".join(digits.split()) == str(Decimal(total // 2))


def test_partial_and_unproven_results_say_so():
    ranking = otsolve.Ranking("AB")
    assert "incomplete" in text_of(Rankings((ranking,), complete=False))
    assert "incomplete" not in text_of(Rankings((ranking,), complete=True))
    assert "incomplete" in text_of(typology_of(codas(), limit=2))
    repair = otsolve.repair(codas(tak="tak", pat="pa"))
    assert "No smaller repair" in text_of(repair)
    assert "not proved" in text_of(replace(repair, optimal=False, lower_bound=0.0))


def test_a_comparison_names_its_witness():
    text = text_of(otsolve.compare(ErcSet.parse("WLe"), ErcSet.parse("WLL")))
    assert text.startswith("The second entails the first")
    assert text.endswith("Fits only the first:\n  C3 >> C1 >> C2")


def test_a_typology_sets_apart_what_never_varies():
    contests = {"x": {"a": [0, 1], "b": [1, 0]}, "y": {"c": [0, 0], "d": [1, 0]}}
    result = typology_of(Tableaux.from_dict("AB", contests), basis=True)
    assert ["1", "1", "0.5", "a"] in words_of(result)
    assert "In every language:\n  y → c" in text_of(result)
    assert "1. A >> B\n  2. B >> A" in text_of(result)
    assert list(result.to_pandas()["y"]) == ["c", "c"]


def test_a_weighted_typology_counts_what_no_ranking_gives():
    tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 3], "b": [1, 1], "c": [3, 0]}})
    assert "OT has 2, and lacks language 3." in text_of(typology_of(tableaux, otsolve.hg_typology))


def test_contenders_come_with_the_reasons_for_the_rest():
    candidates = {"a": [0, 2], "b": [1, 1], "c": [2, 0], "d": [3, 0]}
    tableaux = Tableaux.from_dict("AB", {"x": candidates})
    lines = words_of(otsolve.contenders(tableaux))
    assert ["x", "b", "collectively", "bounded", "a", "and", "c"] in lines
    assert ["x", "d", "harmonically", "bounded", "c"] in lines
    assert "2 candidates can never win. Here is what bounds 1:" in text_of(
        otsolve.contenders(tableaux, explain=1)
    )


def test_a_t_order_merges_equivalents_and_drops_what_follows():
    # Stringent constraints: deleting the least marked coda implies deleting the others.
    codas_by_place = {"at": [1, 0, 0], "ap": [1, 1, 0], "ak": [1, 1, 1], "ik": [1, 1, 1]}
    contests = {x: {x: [*v, 0], x[0]: [0, 0, 0, 1]} for x, v in codas_by_place.items()}
    result = otsolve.t_order(Tableaux.from_dict("ABCM", contests | {"a": {"a": [0] * 4}}))
    arrows = {(w[0], w[2], w[4], w[6]) for w in words_of(result) if len(w) == 8 and w[1] == "→"}
    assert arrows == {
        ("at", "a", "ap", "a"),
        ("ap", "a", "ak", "a"),
        ("ak", "ak", "ap", "ap"),
        ("ap", "ap", "at", "at"),
    }
    assert "ak → a, ik → i" in text_of(result)
    assert "In every language:\n  a → a" in text_of(result)
    assert len(result.to_pandas()) == sum(len(each.implies) for each in result.mappings)


@pytest.mark.parametrize("a_priori", [(), "Max >> Dep"])
@pytest.mark.parametrize(
    "operation",
    [
        *VERDICTS,
        otsolve.repair,
        lambda data: otsolve.rankings(data).collect(),
        lambda data: otsolve.compare(codas(tak="ta"), data),
    ],
)
def test_data_with_no_winner_are_first_said_to_have_none(operation, a_priori):
    text = text_of(operation(codas().declare(a_priori=a_priori)))
    assert text.startswith("Nothing was observed")
    assert "Consistent" not in text
    assert "Nothing was observed" not in text_of(operation(codas(tak="ta")))


@pytest.mark.parametrize(("engine", "name"), [("sat", "SAT"), ("cp-sat", "CP-SAT")])
@pytest.mark.parametrize("data", [codas(tak="ta"), codas(tak="ta", pat="pat")])
def test_the_engine_that_ran_is_named_last(data, engine, name):
    assert text_of(otsolve.check(data, engine=engine)).endswith(f"\n\nEngine: {name}.")
    assert text_of(otsolve.rankings(data, engine=engine).collect()).endswith(f"Engine: {name}.")
