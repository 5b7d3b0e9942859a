from itertools import chain, permutations, product
from random import Random

import pytest

from otsolve import Erc, ErcSet, InputError, Tableaux, basis, compare, dominations, rank, repair
from otsolve.ranking.engines.selection import MOST_CONSTRAINTS
from tests.ranking.brute_force import (
    allowed_orders,
    columns,
    failures,
    fitting,
    random_data,
    random_ercs,
    satisfies,
)


def satisfying(ercs, size):
    marks = list(map(str, ercs))
    return [o for o in permutations(range(size)) if all(satisfies(erc, o) for erc in marks)]


def test_a_basis_has_the_rankings_of_the_data_and_nothing_to_spare():
    partial = 0
    for seed in range(400):
        data = random_data(seed, 6)
        size, expected = len(data.constraints), fitting(data)
        skeletal, informative = basis(data), basis(data, kind="mib")
        assert skeletal.consistent == bool(expected)
        if not expected:
            continue
        ercs = [argument.erc for argument in skeletal.ercs]
        orders = satisfying(ercs, size)
        assert set(orders) <= set(expected), seed
        assert skeletal.exhaustive == (orders == expected), seed
        partial += not skeletal.exhaustive
        for i, (bare, full) in enumerate(zip(skeletal.ercs, informative.ercs, strict=True)):
            assert satisfying(ercs[:i] + ercs[i + 1 :], size) != orders, seed
            assert bare.erc.w == full.erc.w
            never_first = {c for c in range(size) if not bare.erc.w >> c & 1} - {
                c
                for o in orders
                for c in o[: min(i for i, x in enumerate(o) if bare.erc.w >> x & 1)]
            }
            assert full.erc.l == sum(1 << c for c in never_first), seed
            for argument in bare, full:
                supported = satisfying([pair.erc for pair in argument.support], size)
                assert all(satisfies(str(argument.erc), order) for order in supported), seed
    assert partial


def test_a_basis_of_many_independent_ercs_takes_no_exponential_search():
    star = ["e" * c + "W" + "e" * (79 - c) + "L" for c in range(80)]
    assert {str(argument.erc) for argument in basis(ErcSet.parse(*star)).ercs} == set(star)


def test_dominations_are_those_of_every_fitting_ranking():
    for seed in range(300):
        data = random_data(seed, 6)
        orders = fitting(data)
        found = {columns(data, (d.higher, d.lower)) for d in dominations(data).dominations}
        pairs = permutations(range(len(data.constraints)), 2) if orders else ()
        assert found == {(a, b) for a, b in pairs if all(o.index(a) < o.index(b) for o in orders)}


def test_comparison_agrees_with_brute_force():
    by_size = {}
    for seed in range(120):
        data = random_data(seed, 4)
        by_size.setdefault(len(data.constraints), []).append((data, set(fitting(data))))
    for group in by_size.values():
        for (first, mine), (second, theirs) in product(group[:14], repeat=2):
            answer = compare(first, second)
            assert (answer.entails, answer.entailed) == (mine <= theirs, theirs <= mine)
            assert answer.equivalent == (mine == theirs)
            assert answer.entails or columns(first, answer.only_first) in mine - theirs
            assert answer.entailed or columns(first, answer.only_second) in theirs - mine


def test_comparison_matches_constraints_by_name():
    first = ErcSet.parse("WL", constraints=["Max", "Dep"])
    assert compare(first, ErcSet.parse("LW", constraints=["Dep", "Max"])).equivalent
    with pytest.raises(InputError, match='"Onset"'):
        compare(first, ErcSet.parse("LWe", constraints=["Dep", "Max", "Onset"]))


@pytest.mark.parametrize("bias", ["none", "bcd", "lfcd"])
def test_every_order_within_the_strata_fits(bias):
    for seed in range(200):
        data = random_data(seed, 6)
        data = data.declare(faithfulness=data.constraints.names[::2])
        answer, expected = rank(data, bias=bias), set(fitting(data))
        assert answer.consistent == bool(expected)
        for parts in product(*map(permutations, answer.strata)) if expected else ():
            assert columns(data, chain(*parts)) in expected, seed


def test_plain_demotion_puts_on_top_whatever_can_be():
    for seed in range(100):
        data = random_ercs(seed)
        if orders := fitting(data):
            assert set(columns(data, rank(data).strata[0])) == {order[0] for order in orders}


def faithful(*ercs, names):
    names = names.split()
    data = ErcSet.parse(*ercs, constraints=names)
    return data.declare(faithfulness=[name for name in names if name.startswith("F")])


def test_bcd_places_the_smallest_set_that_frees_markedness():
    data = faithful("WeeLe", "eWeLe", "eeWeL", names="F1 F2 F3 M1 M2")
    assert rank(data, bias="bcd").strata == (("F3",), ("M2",), ("F1", "F2"), ("M1",))


def test_bcd_prefers_the_richest_cascade():
    data = faithful("WeLee", "eWeLe", "eeeWL", names="F1 F2 M1 M2 M3")
    assert rank(data, bias="bcd").strata == (("F2",), ("M2",), ("M3",), ("F1",), ("M1",))


def test_lfcd_favours_autonomy():
    data = faithful("WWL", "WeL", names="F1 F2 M")
    assert rank(data, bias="lfcd").strata == (("F1",), ("M",), ("F2",))


def test_lfcd_favours_specificity():
    tableaux = Tableaux.from_dict(
        ["Ident", "Ident/Onset", "*Voice"],
        {"ba": {"ba": [0, 0, 1], "pa": [1, 1, 0]}, "ab": {"ab": [0, 0, 1], "ap": [1, 0, 0]}},
        winners={"ba": "ba"},
    ).declare(markedness=["*Voice"])
    assert rank(tableaux, bias="lfcd").strata == (("Ident/Onset",), ("*Voice",), ("Ident",))


def test_a_bias_never_guesses_faithfulness_from_names():
    with pytest.raises(InputError, match="--faithfulness"):
        rank(ErcSet.parse("WL", constraints=["Max", "*Coda"]), bias="bcd")


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("solver", ["MaxSAT", "CP-SAT"])
def test_a_repair_is_the_cheapest_there_is(weighted, solver, monkeypatch):
    if solver == "CP-SAT":
        monkeypatch.setitem(MOST_CONSTRAINTS, "sat", 0)
    for seed in range(200):
        data = random_data(seed, 5)
        answer = repair(data, weighted=weighted)
        if isinstance(data, ErcSet):
            price, aside = {}, {int(pair.label.split()[1]) - 1 for pair in answer.ercs}
        else:
            price = {(o.input, o.output): o.count for o in data.observations() if weighted}
            aside = {(o.input, o.output) for o in answer.observations}
        least = min(sum(price.get(x, 1) for x in failures(data, o)) for o in allowed_orders(data))
        assert (answer.cost, answer.lower_bound, answer.optimal) == (least, least, True), seed
        assert columns(data, answer.ranking) in allowed_orders(data)
        assert failures(data, columns(data, answer.ranking)) == aside, seed


def test_a_repair_that_runs_out_of_effort_says_so():
    random = Random(0)
    pairs = [random.sample(range(30), 2) for _ in range(400)]
    answer = repair(ErcSet.parse(*(str(Erc(1 << a, 1 << b, 30)) for a, b in pairs)), effort=1e-9)
    assert not answer.optimal
    assert answer.lower_bound < answer.cost == len(answer.ercs)
