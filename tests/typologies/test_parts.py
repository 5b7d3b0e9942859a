from math import factorial
from random import Random

import pytest

import otsolve
from otsolve import Candidate, LimitError, Tableau, Tableaux
from tests.ranking.brute_force import with_a_priori
from tests.typologies.brute_force import languages


def choices(size, pairs):
    rows = [{f"o{n}": [c == n for c in range(size)] for n in pair} for pair in pairs]
    return Tableaux.from_dict(
        [f"C{c}" for c in range(size)], {f"i{t}": r for t, r in enumerate(rows)}
    )


def test_parts_and_repeated_tableaux_give_the_languages_of_all_the_rankings():
    for seed in range(40):
        random, contests = Random(seed), []
        for columns in random.choices([(0, 1), (2, 3, 4), (4, 5), (0, 5), ()], k=3):
            rows = [[random.randrange(3) * (c in columns) for c in range(6)] for _ in range(4)]
            contests += [rows, [[2 * n + 1 for n in row] for row in rows]][: random.randint(1, 2)]
        random.shuffle(contests)
        each = ([Candidate(f"o{c}", row) for c, row in enumerate(rows)] for rows in contests)
        plain = Tableaux.of("ABCDEF", [Tableau(f"i{t}", some) for t, some in enumerate(each)])
        tableaux = with_a_priori(plain, random)
        found = {language.candidates: language.count for language in otsolve.typology(tableaux)}
        assert found == {won: len(orders) for won, orders in languages(tableaux).items()}


def test_independent_choices_take_no_more_states_than_they_have_languages():
    tableaux = choices(24, [(2 * t, 2 * t + 1) for t in range(12)])
    with otsolve.limited(states=4096):
        counts = [language.count for language in otsolve.typology(tableaux)]
    assert counts == [factorial(24) // 4096] * 4096
    with otsolve.limited(states=4095), pytest.raises(LimitError, match="number of languages"):
        list(otsolve.typology(tableaux))


def test_a_t_order_too_long_to_list_is_abridged_and_says_the_same():
    tableaux = choices(3, [(0, 1), (1, 2), (0, 1, 2)] * 4)
    whole = otsolve.t_order(tableaux)
    with otsolve.limited(results=20):
        short = otsolve.t_order(tableaux)
    assert (whole.abridged, short.abridged) == (False, True)
    for n, (full, brief) in enumerate(zip(whole.mappings, short.mappings, strict=True)):
        groups = {brief.group, *short.mappings[brief.group].implies}
        implied = [k for k, other in enumerate(short.mappings) if other.group in groups and k != n]
        assert list(full.implies) == implied
    assert str(whole).splitlines()[0] == str(short).splitlines()[0]
