from itertools import product
from random import Random

import pytest

from otsolve import read_project
from otsolve.lexicon.alignment import align
from otsolve.lexicon.space import UrSpace
from otsolve.phonology.generator import Generator
from tests.running import EXAMPLES


def edit_distance(one, other):
    if not one or not other:
        return len(one + other)
    changed = edit_distance(one[1:], other[1:]) + (one[0] != other[0])
    return min(changed, 1 + edit_distance(one[1:], other), 1 + edit_distance(one, other[1:]))


@pytest.mark.parametrize("seed", range(20))
def test_an_alignment_keeps_every_form_and_is_the_best_for_two(seed):
    random = Random(seed)
    forms = [tuple(random.choices("abc", k=random.randint(n == 0, 5))) for n in range(4)]
    rows = zip(*align(forms, str.__ne__), strict=True)
    assert [tuple(filter(None, row)) for row in rows] == forms
    assert sum(a != b for a, b in align(forms[:2], str.__ne__)) == edit_distance(*forms[:2])


def test_a_ur_may_take_each_feature_from_another_allomorph():
    gen = Generator.of(read_project(EXAMPLES / "paka.toml"))
    urs = UrSpace(gen.inventory, gen.alternations).urs(gen.inventory.read(["'ri:", "ri"]))
    assert set(map(gen.inventory.spell, urs)) == {"'ri:", "ri", "ri:", "'ri"}


def test_no_ur_is_made_up_from_which_gen_cannot_make_the_allomorphs():
    gen = Generator.of(read_project(EXAMPLES / "dutch.toml"))
    space = UrSpace(gen.inventory, gen.alternations)
    assert len(space.urs([tuple("pat"), tuple("bad")])) == 4
    assert len(space.urs([tuple("pat"), tuple("mad")])) == 2


def test_a_large_space_is_cut_short_at_the_urs_nearest_to_an_allomorph():
    space = UrSpace(Generator.of(read_project(EXAMPLES / "dutch.toml")).inventory)
    assert set(space.urs([("t",) * 5, ("d",) * 5])) == set(product("td", repeat=5))
    assert {ur.count("t") for ur in space.urs([("t",) * 30, ("d",) * 30], 60)} == {0, 1, 29, 30}
