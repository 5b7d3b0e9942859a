import pytest

from otsolve import InputError, LimitError, Tableaux, check, limited


def parses(word):
    return [f"({word[:n]}){word[n:]}" for n in range(1, len(word) + 1)] + [word[:-1]]


def test_a_users_own_gen_and_constraints_make_tableaux():
    tableaux = Tableaux.from_functions(
        ["abc"],
        parses,
        {"Max": lambda ur, sr: ur[-1] not in sr, "Parse": lambda ur, sr: len(sr.split(")")[-1])},
        overt=lambda parse: parse.replace("(", "").replace(")", ""),
    )
    assert tableaux.outputs == ("abc", "abc", "abc", "ab")
    assert tableaux.dense.tolist() == [[0, 2], [0, 1], [0, 0], [1, 2]]
    assert check(tableaux.observe({"abc": "abc"})).parses[0].hidden == "(abc)"


def test_a_constraint_that_returns_no_number_is_named():
    with pytest.raises(InputError, match='"Max" gave None for the candidate "ab"'):
        Tableaux.from_functions(["ab"], lambda ur: [ur], {"Max": lambda ur, sr: None})


def test_a_gen_without_end_is_stopped():
    with limited(candidates=50), pytest.raises(LimitError):
        Tableaux.from_functions(["a"], lambda ur: iter(str, None), {"A": lambda ur, sr: 0})
