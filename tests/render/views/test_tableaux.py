import random

import pytest

import otsolve
from otsolve import Candidate, ErcSet, Tableau, Tableaux
from otsolve.render.describe import describe
from otsolve.render.document import Series, Shaded
from tests.render.samples import codas, evaluated, rows_of, text_of


def one_tableau(**candidates):
    return Tableaux.from_dict("ABCDE"[: len(candidates["a"])], {"x": candidates})


def first_table(result):
    return next(b for b in describe(result).blocks if isinstance(b, Series)).tables[0]


def test_constraints_stand_in_ranked_order_with_w_and_l():
    result = otsolve.evaluate(codas(), ranking=["Dep", "NoCoda", "Max"])
    assert rows_of(text_of(result))[:4] == [
        ["tak", "Dep", "NoCoda", "Max"],
        ["tak", "", "*! W", "L"],
        ["☞  ta", "", "", "*"],
        ["ta.kə", "*! W", "", "L"],
    ]


@pytest.mark.parametrize(
    ("winner", "loser", "cells"),
    [
        (1, 3, ["*", "**!* W"]),
        (0, 2, ["", "*!* W"]),
        (9, 12, ["9", "12! W"]),
        (0.5, 0.75, ["0.5", "0.75! W"]),
        (-1, 0, ["-1", "0! W"]),
    ],
)
def test_the_fatal_mark_is_the_first_that_the_winner_lacks(winner, loser, cells):
    table = first_table(evaluated(one_tableau(a=[winner], b=[loser])))
    assert [row[2] for row in table.rows] == cells


@pytest.mark.parametrize("seed", range(30))
def test_marks_and_shading_follow_the_elimination(seed):
    rng = random.Random(seed)
    marks = {name: rng.choices(range(3), k=5) for name in "abcde"}
    order = rng.sample(range(5), 5)
    table = first_table(otsolve.evaluate(one_tableau(**marks), ranking=["ABCDE"[c] for c in order]))
    cells = {row[1]: row[2:] for row in table.rows}
    standing = set(marks)
    for place, column in enumerate(order):
        least = min(marks[name][column] for name in standing)
        for name, row in cells.items():
            fatal = name in standing and marks[name][column] > least
            assert row[place].count("*") == marks[name][column]
            assert row[place].find("!") == (least + 1 if fatal else -1)
            assert isinstance(row[place], Shaded) == (name not in standing or len(standing) == 1)
        standing = {name for name in standing if marks[name][column] == least}
    assert {row[1] for row in table.rows if row[0] == "☞"} == standing


def test_an_observed_output_that_loses_is_named_and_shown_first():
    text = text_of(evaluated(codas(tak="ta.kə", pat="pat")))
    assert text.startswith("An observed output (☹) loses in 1 of 2 tableaux: pat.")
    assert rows_of(text)[1][0] == "☹  pat"


def test_tied_winners_are_reported():
    text = text_of(evaluated(one_tableau(a=[1], b=[1], c=[2])))
    assert "Winners tie for 1 input: x." in text
    assert [row[0] for row in rows_of(text)[1:]] == ["☞  a", "☞  b", "c"]


def test_a_tableau_that_is_cut_short_keeps_its_winner():
    tableaux = Tableaux.from_dict(["A"], {"x": {f"c{n}": [100 - n] for n in range(100)}})
    for grammar in {"ranking": ["A"]}, {"weights": {"A": 1}}:
        text = text_of(otsolve.evaluate(tableaux, **grammar))
        assert "☞  c99" in text
        assert "Showing 40 of" in text


def test_weights_stand_above_and_harmonies_beside():
    result = otsolve.evaluate(one_tableau(a=[2, 0], b=[0, 1]), weights={"A": 1.5, "B": 2})
    assert rows_of(text_of(result)) == [
        ["x", "B", "A", "harmony"],
        ["weight", "2", "1.5", ""],
        ["a", "", "2", "-3"],
        ["☞  b", "1", "", "-2"],
    ]


def test_data_show_what_was_observed():
    assert rows_of(text_of(codas(tak="ta")))[2] == ["☞  ta", "", "*", ""]
    assert "No output is observed." in text_of(codas())
    parses = [Candidate("pa", [1], 3, "(pa)"), Candidate("pa", [0], 3, "p(a)")]
    rows = rows_of(text_of(Tableaux.of("A", [Tableau("x", parses)])))
    assert [row[0].split() for row in rows] == [["x", "observed"], ["(pa)", "3"], ["p(a)"]]


def test_ercs_are_a_comparative_tableau():
    rows = rows_of(text_of(ErcSet.parse("WLe", "eWL", constraints="ABC")))
    assert rows == [["ERC", "A", "B", "C"], ["1", "W", "L", ""], ["2", "", "W", "L"]]


def test_strata_are_shown_as_given_and_what_they_leave_open_is_no_tie():
    contests = {"x": {"a": [1, 0, 0], "b": [0, 2, 0], "c": [0, 3, 0]}}
    text = text_of(otsolve.evaluate(Tableaux.from_dict("ABC", contests), ranking="{A, B} >> C"))
    assert "Ranking:\n  {A, B} >> C\n" in text
    assert "The order within a stratum decides 1 input, so all that can win are marked: x." in text
    assert "tie" not in text
    assert rows_of(text)[-1] == ["c", "", "***!", ""]


def test_w_and_l_refer_to_the_observed_form_where_it_loses():
    result = otsolve.evaluate(codas(tak="tak"), ranking="Max >> NoCoda >> Dep")
    assert rows_of(text_of(result))[1:4] == [
        ["☹  tak", "", "*!", ""],
        ["ta", "*! W", "L", ""],
        ["☞  ta.kə", "", "L", "* W"],
    ]


def test_a_line_is_solid_only_where_all_before_it_outrank_all_after():
    def head(**options):
        lines = text_of(otsolve.evaluate(codas(), **options)).splitlines()
        return " ".join(next(line for line in lines if "│" in line).split()[2:])

    assert head(ranking="Max, Dep >> NoCoda") == "Max ┊ Dep │ NoCoda"
    assert head(ranking="Dep >> NoCoda;") == "Max ┊ Dep ┊ NoCoda"
    assert head(ranking="Dep >> NoCoda;", columns=["Dep, NoCoda"]) == "Dep │ NoCoda"


@pytest.mark.parametrize(
    ("layout", "rows"),
    [
        ("violation", [["☞  tak", "", "", "*"], ["ta", "*!", "", ""], ["ta.kə", "", "*!", ""]]),
        ("comparative", [["tak ~ ta", "W", "", "L"], ["tak ~ ta.kə", "", "W", "L"]]),
    ],
)
def test_the_other_layouts(layout, rows):
    result = otsolve.evaluate(codas(tak="tak"), layout=layout, inputs=["tak"])
    assert rows_of(text_of(result))[1:] == rows


def test_a_loser_with_no_fatal_mark_in_sight_is_explained():
    assert "Fatal, but not shown: Dep." in text_of(
        otsolve.evaluate(codas(tak="tak"), columns=["Max", "NoCoda"])
    )
    between = one_tableau(a=[0, 2], b=[1, 1], c=[2, 0])
    assert "Collectively bounded under these rankings: b." in text_of(otsolve.evaluate(between))


def test_a_maxent_tableau_accounts_for_all_the_probability():
    weights = {"NoCoda": 1, "Max": 1, "Dep": 2}
    heard = codas(tak="ta")
    result = otsolve.evaluate(
        heard, weights=weights, maxent=True, inputs=["tak"], candidates=["ta"]
    )
    assert [row[-3:] for row in rows_of(text_of(result))] == [
        ["harmony", "probability", "observed"],
        ["", "", ""],
        ["-1", "0.422", "0"],
        ["-1", "0.422", "1"],
        ["", "0.155", ""],
    ]
