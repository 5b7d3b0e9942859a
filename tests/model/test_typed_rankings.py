from random import Random

import pytest

from otsolve import Constraints, Domination, ErcSet, InputError, Ranking

AWKWARD = "A", "B", "Ident(back,round)", "*{p,t}", "X,Y", "{k,g}", "*[σCC", "*CC]σ", "p>>t", "é"
KNOWN = Constraints(AWKWARD)


def test_any_names_survive_being_typed_in_strata():
    random = Random(0)
    for _ in range(500):
        columns = random.sample(range(len(KNOWN)), 6)
        cut = random.randrange(1, 6)
        strata = [columns[:cut], columns[cut:]]
        comma, outranks = random.choice([",", ", "]), random.choice([">>", " >> ", " ≫ "])
        form = random.choice(["{}", "{{{}}}", "{{ {} }}"])
        text = outranks.join(form.format(comma.join(KNOWN.ranking(s))) for s in strata)
        assert KNOWN.strata(text) == strata, text


def test_a_known_name_goes_before_its_parts():
    known = Constraints(("A", "B", "A,B", "C"))
    assert known.strata("A,B >> C") == [[2], [3]]
    assert known.strata("A, B >> C") == [[0, 1], [3]]


@pytest.mark.parametrize("ranking", ["A >> e\u0301", Ranking(["A", "é"]), [("A",), ["é"]]])
def test_a_ranking_may_be_text_names_or_strata(ranking):
    assert KNOWN.strata(ranking) == [[0], [9]]


def test_declarations_take_typed_lists_and_abbreviations():
    known = Constraints(("Onset", "Max", "Dep"), ("Ons", "M", "D"))
    data = ErcSet.parse("WLe", constraints=known).declare(a_priori="Ons, M >> D", markedness="Ons")
    assert data.constraints.a_priori == (Domination("Onset", "Dep"), Domination("Max", "Dep"))
    assert data.constraints.markedness == ("Onset",)


@pytest.mark.parametrize(
    ("text", "message"),
    [("A >> ", "not a ranking"), ("A, B >> A", "only once"), ("A, b >> é", 'no constraint "b"')],
)
def test_a_bad_ranking_names_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        KNOWN.strata(text)


@pytest.mark.parametrize("weights", [(1,), (1, -1), (1, float("nan"))])
def test_least_weights_are_one_finite_number_for_each_constraint(weights):
    with pytest.raises(InputError, match="least_weights"):
        Constraints(("A", "B"), least_weights=weights)
