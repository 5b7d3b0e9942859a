"""Sets of rankings, judged by running every ranking in them."""

import random
from itertools import chain, combinations, permutations

import pytest

import otsolve
from otsolve import Erc, Tableaux
from otsolve.runtime.errors import InputError

NAMES = "ABCDE"
ORDERS = list(permutations(range(len(NAMES))))


def best(rows, order):
    return min(rows.values(), key=lambda marks: [marks[c] for c in order])


def language(seed):
    """Tableaux of which all but the last are observed, and the rankings that fit them."""
    rng = random.Random(seed)
    contests = {x: {y: rng.choices(range(3), k=5) for y in "pqrst"} for x in "abcd"}
    truth = rng.choice(ORDERS)
    heard = {x: best(contests[x], truth) for x in "abc"}
    winners = {x: next(y for y in contests[x] if contests[x][y] == heard[x]) for x in heard}
    fitting = [o for o in ORDERS if all(best(contests[x], o) == heard[x] for x in heard)]
    return contests, Tableaux.from_dict(NAMES, contests, winners), fitting


@pytest.mark.parametrize("seed", range(40))
def test_by_default_marks_and_lines_hold_under_every_ranking_that_fits(seed):
    contests, tableaux, fitting = language(seed)
    found = otsolve.evaluate(tableaux)
    rows = [(x, marks) for x in contests for marks in contests[x].values()]
    for candidate, (x, marks) in enumerate(rows):
        winners = [best(contests[x], order) for order in fitting]
        assert (candidate in found.candidates) == (marks in winners)
        if marks in winners:
            continue
        fatal, reached, fate = set(), set(), found.eliminations[candidate]
        for order, winner in zip(fitting, winners, strict=True):
            place = next(n for n, c in enumerate(order) if marks[c] != winner[c])
            fatal.add(order[place])
            reached.update(order[: place + 1])
        assert reached.isdisjoint(fate.shaded)
        if x not in found.undecided:
            assert (set(fate.fatal), set(fate.shaded)) == (fatal, set(range(5)) - reached)

    columns = [NAMES.index(name) for name in chain(*found.columns)]
    cuts = [n for n in range(1, 6) if all({*o[:n]} == {*columns[:n]} for o in fitting)]
    assert [len([*chain(*found.columns[: n + 1])]) for n in range(len(found.columns))] == cuts


@pytest.mark.parametrize("seed", range(20))
def test_a_partial_order_stands_for_its_linear_extensions(seed):
    contests, tableaux, _ = language(seed)
    rng = random.Random(seed)
    pairs = rng.sample(list(combinations(rng.choice(ORDERS), 2)), 3)
    typed = "; ".join(f"{NAMES[a]} >> {NAMES[b]}" for a, b in pairs)
    orders = [o for o in ORDERS if all(o.index(a) < o.index(b) for a, b in pairs)]
    expected = [
        " ~ ".join(y for y in rows if any(best(rows, o) == rows[y] for o in orders))
        for rows in contests.values()
    ]
    assert list(otsolve.evaluate(tableaux, ranking=typed).winners) == expected


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("kind", ["skeletal", "mib"])
def test_each_argument_has_the_fewest_pairs_that_prove_it(seed, kind):
    _, tableaux, _ = language(seed)
    found = otsolve.ranking_arguments(tableaux, kind=kind)
    every = set()
    for tableau in tableaux:
        for winner in (c for c in tableau.candidates if c.frequency):
            for loser in tableau.candidates:
                pairs = zip(winner.violations, loser.violations, strict=True)
                every.add(Erc.parse("".join("eWL"[(a < b) - (a > b)] for a, b in pairs)))
    holds = {erc: {o for o in ORDERS if erc.holds(o)} for erc in every}
    for argument, proof in zip(found.basis.ercs, found.proofs, strict=True):
        denying = {o for o in ORDERS if not argument.erc.holds(o)}
        assert not denying.intersection(*(holds[pair.erc] for pair in proof.pairs))
        for fewer in combinations(holds.values(), len(proof.pairs) - 1):
            assert denying.intersection(*fewer)
        assert not proof.evaluation.errors


@pytest.mark.parametrize("seed", range(20))
def test_every_order_of_the_strata_from_check_fits(seed):
    _, tableaux, fitting = language(seed)
    depth = {name: n for n, some in enumerate(otsolve.check(tableaux).strata) for name in some}
    keeping = [o for o in ORDERS if sorted(o, key=lambda c: depth[NAMES[c]]) == list(o)]
    assert keeping
    assert set(keeping) <= set(fitting)


def test_a_circle_is_refused():
    with pytest.raises(InputError, match="goes in a circle"):
        otsolve.evaluate(language(0)[1], ranking="A >> B; B >> C >> A")


def test_a_name_may_hold_a_semicolon():
    tableaux = Tableaux.from_dict(["A;B", "C"], {"x": {"a": [1, 0], "b": [0, 1]}})
    assert otsolve.evaluate(tableaux, ranking="A;B >> C").winners == ("b",)
    assert otsolve.evaluate(tableaux, ranking="C >> A;B;").winners == ("a",)


def test_inconsistent_data_are_an_answer():
    contests = {"x": {"a": [1, 0], "b": [0, 1]}, "y": {"a": [1, 0], "b": [0, 1]}}
    found = otsolve.evaluate(Tableaux.from_dict("AB", contests, {"x": "a", "y": "b"}))
    assert (found.outcome.name, len(found.refutation.conflict)) == ("INCONSISTENT", 2)
    assert "ranking paradox" in str(found)
