from dataclasses import replace
from itertools import permutations, product
from random import Random

import pytest

from otsolve import (
    Candidate,
    ErcSet,
    InputError,
    Tableau,
    Tableaux,
    check,
    compare,
    count,
    rankings,
    repair,
)
from tests.ranking.brute_force import (
    ENGINES,
    columns,
    failures,
    fitting,
    random_data,
    satisfies,
    winning,
)


@pytest.mark.parametrize("engine", ENGINES)
def test_check_agrees_with_brute_force(engine):
    verdicts = set()
    for seed in range(250):
        data = random_data(seed)
        answer, expected = check(data, engine=engine), fitting(data)
        verdicts.add(answer.consistent)
        assert answer.consistent == bool(expected), seed
        assert bool(answer.conflict) != answer.consistent, seed
        if expected:
            order = columns(data, answer.ranking)
            assert order in expected, seed
            for parse in answer.parses:
                assert any(parse.candidate in won for won in winning(data, order)), seed
    assert verdicts == {True, False}


def holds(tableaux, pairs, order):
    """Whether each overt form has a parse that loses none of these pairs. Rows name the parses."""
    lost = {p.winner_row for p in pairs if not satisfies(str(p.erc), order)}
    return 0 not in lost and all(
        any(tableaux.row(c) not in lost for c in tableaux.forms.parses(form))
        for form in range(len(tableaux.forms))
    )


def test_conflicts_are_minimal():
    hidden = 0
    for seed in range(600):
        data = random_data(seed, 5)
        if isinstance(data, Tableaux):
            data = replace(data, rows=range(1, len(data.outputs) + 1))
        conflict = check(data).conflict
        orders = list(permutations(range(len(data.constraints))))

        def possible(pairs, data=data, orders=orders):
            if isinstance(data, ErcSet):
                return any(all(satisfies(str(p.erc), o) for p in pairs) for o in orders)
            return any(holds(data, pairs, order) for order in orders)

        if conflict:
            hidden += len({p.winner_row for p in conflict}) > len({p.winner for p in conflict})
            assert not possible(conflict), seed
            assert all(possible(conflict[:i] + conflict[i + 1 :]) for i in range(len(conflict)))
    assert hidden > 10


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("ercs", [["WLLeW", "LeWLL"], ["WLe", "eWL", "LeW"]])
def test_the_inconsistent_sets_of_bane_et_al_are_minimal_conflicts(ercs, engine):
    harmless = "W".ljust(len(ercs[0]), "e")
    answer = check(ErcSet.parse(harmless, *ercs), engine=engine)
    assert [str(pair.erc) for pair in answer.conflict] == ercs


def two_outputs(violations, frequency):
    rows = [Candidate("a", [0, 1], 1), Candidate("b", violations, frequency)]
    return Tableaux.of("AB", [Tableau("x", rows), Tableau("y", [Candidate("c", [0, 0])])])


def test_a_tie_with_an_unobserved_output_is_consistent_and_reported():
    answer = check(two_outputs([0, 1], 0))
    assert answer.consistent
    assert [(tie.input, tie.winner, tie.rivals) for tie in answer.ties] == [("x", "a", ("b",))]
    assert answer.unobserved == ("y",)


def test_two_observed_outputs_are_variation_unless_they_tie():
    assert check(two_outputs([0, 1], 1)).consistent
    answer = check(two_outputs([1, 0], 2))
    assert not answer.consistent
    assert [varying.outputs for varying in answer.variation] == [("a", "b")]
    assert check(two_outputs([1, 0], 2).most_frequent()).ranking == ("B", "A")


def test_parses_are_chosen_among_many_constraints():
    size, random = 60, Random(1)
    truth = random.sample(range(size), size)
    tableaux = []
    for t in range(80):
        rows = [(o, random.choices([0, 0, 0, 1], k=size)) for o, _ in product("abcd", range(3))]
        winner = min(rows, key=lambda row: [row[1][c] for c in truth])[0]
        tableaux.append(Tableau(str(t), [Candidate(o, v, o == winner) for o, v in rows]))
    data = Tableaux.of(map(str, range(size)), tableaux)
    assert not failures(data, columns(data, check(data).ranking))


def test_an_unknown_engine_is_refused():
    with pytest.raises(InputError, match="engine must be one of auto, sat, cp-sat"):
        rankings(ErcSet.parse("WL"), engine="z3")


def test_every_answer_says_when_nothing_was_observed():
    observed = two_outputs([1, 0], 0)
    unobserved = replace(observed, frequencies=[0, 0, 0])
    for data, expected in (unobserved, True), (observed, False), (ErcSet.parse("WL"), False):
        answers = check(data), count(data), repair(data), rankings(data), compare(data, data)
        assert [answer.nothing_observed for answer in answers] == [expected] * 5
