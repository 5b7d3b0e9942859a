"""Files of a priori rankings."""

import pytest

from otsolve.formats.files import read_a_priori
from otsolve.model.constraints import Constraints, Domination

CONSTRAINTS = Constraints(("No Coda", "Max", "Dep"), ("NC", "Max", "Dep"))


@pytest.mark.parametrize(
    "text",
    [
        "|NC|Max|Dep\nNC||1\nMax|||1\nDep\n",
        "Title\n,Dep,Max\nMax,1.0,0\nNo Coda,0,1\n",
        "# from the paper\nNC >> Max\n\nMax ≫ Dep\n",
        '"No Coda >> Max >> Dep",,\n',
        "NC » Max  # from the paper\nMax >> Dep\n",
    ],
)
def test_a_priori_rankings_go_by_name(saved, text):
    expected = {Domination("No Coda", "Max"), Domination("Max", "Dep")}
    assert set(read_a_priori(saved(text), CONSTRAINTS)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Max >> Dep\nMax >> Dpe\n", 'row 2: there is no constraint "Dpe" (did you mean "Dep"?)'),
        ("Max >> Dep\nNC\n", 'row 2: "NC" ranks nothing'),
        ("Max >> Dep\nDep >> Max\n", "the a priori rankings go in a circle"),
        ("|Max\nDep|2\n", 'row 2, column Max: "2" is not a ranking'),
        ("Max\n", "there are no rankings"),
    ],
)
def test_bad_a_priori_rankings_are_refused(refusal, text, message):
    assert refusal(read_a_priori, text, CONSTRAINTS).startswith(message)


def test_a_stratum_in_braces_ranks_each_of_its_members():
    chain = Domination.chain("{Onset, Align(Ft,L)} >> Dep")
    assert chain == (Domination("Onset", "Dep"), Domination("Align(Ft,L)", "Dep"))
