from itertools import combinations, count, permutations

import numpy as np
import pytest

from otsolve import Observation, Tableaux
from otsolve.mixture.fewest import fewest_grammars
from otsolve.model.results.outcome import Outcome
from otsolve.render.backends.terminal import to_text
from otsolve.render.describe import describe
from tests.mixture.dialects import learned, pairs, random_system


@pytest.mark.parametrize("seed", range(25))
def test_the_number_is_that_of_brute_force(seed):
    tableaux = random_system(seed, inputs=8).declare(a_priori=["C2 >> C3"] * (seed % 2))
    rankings = permutations(tableaux.constraints)
    allowed = [r for r in rankings if not seed % 2 or r.index("C2") < r.index("C3")]
    languages = {pairs(ranking, tableaux) for ranking in allowed}
    chosen = np.flatnonzero(np.random.default_rng(seed).random(len(tableaux.forms)) < 0.6)
    heard = [Observation(o.input, o.output) for o in map(tableaux.forms.observation, chosen)]
    wanted = {(o.input, o.output) for o in heard} & set().union(*languages)
    fewest = next(
        n for n in count(1) if any(wanted <= set().union(*c) for c in combinations(languages, n))
    )
    cover = fewest_grammars(tableaux, heard)
    assert (len(cover.grammars), cover.lower_bound, cover.proven) == (fewest, fewest, True)
    assert wanted <= set().union(*learned(cover, tableaux))
    assert set(learned(cover, tableaux)) <= languages
    assert {(o.input, o.output) for o in cover.observations if o.possible} == wanted


def test_a_circle_takes_the_solver_to_prove():
    marks = np.eye(3)
    circle = {str(n): {"won": marks[n], "lost": marks[n - 1]} for n in range(3)}
    tableaux = Tableaux.from_dict("ABC", circle, dict.fromkeys(circle, "won"))
    unproven, proven = fewest_grammars(tableaux, effort=0), fewest_grammars(tableaux)
    assert (len(unproven.grammars), unproven.lower_bound, unproven.outcome) == (
        2,
        1,
        Outcome.STOPPED,
    )
    assert (len(proven.grammars), proven.lower_bound, proven.outcome) == (2, 2, Outcome.ANSWERED)


def test_many_exclusive_outputs_need_a_grammar_each():
    tableaux = Tableaux.from_dict(
        "ABCDEFGHIJKL", {"x": dict(zip("abcdefghijkl", 1 - np.eye(12), strict=True))}
    )
    cover = fewest_grammars(tableaux, [Observation("x", output) for output in tableaux.outputs])
    assert (len(cover.grammars), cover.proven) == (12, True)


def test_forms_that_are_all_bounded_are_an_inconsistent_answer():
    tableaux = Tableaux.from_dict(["Max"], {"at": {"at": [0], "a": [1]}}, {"at": "a"})
    cover = fewest_grammars(tableaux)
    assert (cover.grammars, cover.outcome) == ((), Outcome.INCONSISTENT)
    assert [(o.output, o.possible) for o in cover.observations] == [("a", False)]
    assert "No ranking produces any" in to_text(describe(cover), everything=True)
