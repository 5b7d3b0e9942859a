from itertools import combinations
from random import Random

import pytest

from otsolve import ErcSet, Tableaux, rank
from tests.ranking.brute_force import random_tableaux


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


def test_an_a_priori_ranking_makes_no_constraint_active():
    tableaux = Tableaux.from_dict(
        ["*Coda", "Max", "Dep", "Dep-stem"],
        {"pat": {"pat": [1, 0, 0, 0], "pa": [0, 1, 0, 0]}},
        winners={"pat": "pat"},
    ).declare(markedness=["*Coda"], a_priori="Dep-stem >> Dep")
    for bias in "bcd", "lfcd":
        assert rank(tableaux, bias=bias).strata == (("Max",), ("*Coda",), ("Dep-stem",), ("Dep",))


def test_a_bounded_loser_makes_a_constraint_active_in_bcd_alone():
    data = faithful("We", names="F1 F2")
    assert rank(data, bias="bcd").strata == (("F1",), ("F2",))
    assert rank(data, bias="lfcd").strata == (("F1", "F2"),)


def plain_strata(tableaux, winners, choose):
    """Faithfulness delay on sets of names. A pair is its winner-preferrers and loser-preferrers."""
    constraints = tableaux.constraints
    marks = [dict(zip(constraints, row, strict=True)) for row in tableaux.violations.tolist()]
    rivals = [(marks[w], marks[c]) for w in winners for c in tableaux.spans[tableaux.tableau_of[w]]]
    pairs = [
        ({c for c in won if won[c] < lost[c]}, {c for c in won if won[c] > lost[c]})
        for won, lost in rivals
    ]

    def unexplained(ranked):
        return [(w, l) for w, l in pairs if not w & ranked]

    def rankable(ranked):
        held = {c for _, l in unexplained(ranked) for c in l}
        held |= {d.lower for d in constraints.a_priori if d.higher not in ranked}
        return [c for c in constraints if c not in ranked | held]

    def markedness(ranked):
        return [c for c in rankable(ranked) if c not in constraints.faithfulness]

    def freed(ranked):
        stratum = markedness(ranked)
        return len(stratum) + freed(ranked | set(stratum)) if stratum else 0

    def subset(a, b):
        both = a != b and {a, b} <= set(constraints.faithfulness)
        return both and all(m[a] <= m[b] for _, m in rivals) and any(m[a] > 0 for _, m in rivals)

    ranked, strata = set(), []
    while free := rankable(ranked):
        gain = lambda some: freed(ranked | set(some))  # noqa: E731
        stratum = markedness(ranked) or choose(free, unexplained(ranked), gain, subset) or free
        strata.append(tuple(stratum))
        ranked.update(stratum)
    return tuple(strata)


def plain_bcd(free, pairs, freed, subset):
    active = [c for c in free if any(c in w for w, _ in pairs)]
    for size in range(1, len(active) + 1):
        if freed(best := max(combinations(active, size), key=freed)):
            return best
    return active


def plain_lfcd(free, pairs, freed, subset):
    informative = [w for w, l in pairs if l]
    active = [c for c in free if any(c in w for w in informative)]
    specific = [
        c
        for i, c in enumerate(active)
        if not any(subset(d, c) and (j > i or not subset(c, d)) for j, d in enumerate(active))
    ]
    helpers = {
        c: min(sum(d != c and not subset(c, d) for d in w) for w in informative if c in w)
        for c in specific
    }
    return [c for c in specific if helpers[c] == min(helpers.values())]


@pytest.mark.parametrize(("bias", "choose"), [("bcd", plain_bcd), ("lfcd", plain_lfcd)])
def test_a_bias_does_what_its_plain_statement_does(bias, choose):
    compared = hidden = 0
    for seed in range(1200):
        tableaux, random = random_tableaux(seed), Random(seed)
        names = tableaux.constraints.names
        tableaux = tableaux.declare(faithfulness=random.sample(names, len(names) * 2 // 3 or 1))
        answer = rank(tableaux, bias=bias)
        if answer.consistent:
            forms = map(tableaux.forms.parses, tableaux.forms.frequencies.nonzero()[0])
            winners = [parses[0] for parses in forms if len(parses) == 1]
            winners += [parse.candidate for parse in answer.parses]
            assert answer.strata == plain_strata(tableaux, winners, choose), seed
            compared += 1
            hidden += bool(answer.parses)
    assert compared > 700
    assert hidden > 200
