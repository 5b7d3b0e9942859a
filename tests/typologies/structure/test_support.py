from itertools import combinations

import pytest

from otsolve import Tableau, Tableaux, read_tableaux, support
from tests.typologies.brute_force import languages, systems


@pytest.mark.parametrize("overt", [False, True])
def test_supports_are_the_minimal_sets_that_tell_the_languages_apart(overt):
    for tableaux in systems():
        name = tableaux.outputs.__getitem__ if overt else int
        rows = {
            tuple(frozenset(name(c) for c in won if c in span) for span in tableaux.spans)
            for won in languages(tableaux)
        }
        expected = []
        for size in range(len(tableaux) + 1):
            for some in combinations(range(len(tableaux)), size):
                apart = len({tuple(row[t] for t in some) for row in rows}) == len(rows)
                if apart and not any(set(smaller) <= set(some) for smaller in expected):
                    expected.append(some)
        found = support(tableaux, overt=overt).collect()
        assert sorted(found.supports) == sorted(tuple(f"i{t}" for t in s) for s in expected)
        assert list(map(len, found.supports)) == list(map(len, expected))
        assert (found.languages, found.complete) == (len(rows), True)


def test_ngx_has_two_supports(corpus):
    tableaux = read_tableaux(corpus / "otworkplace/ngx.csv")
    assert list(support(tableaux)) == [("5s",), ("3s", "4s")]
    smallest = support(tableaux, limit=1).collect()
    assert (smallest.supports, smallest.complete) == ((("5s",),), False)


def test_an_input_with_several_tableaux_is_one_input():
    [once] = Tableaux.from_dict("AB", {"x": {"a": [0, 1], "b": [1, 0]}})
    repeated = Tableaux.of("AB", [once, once, Tableau("y", once.candidates)])
    assert list(support(repeated)) == [("x",), ("y",)]
