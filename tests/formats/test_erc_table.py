"""Comparative tableaux."""

import pytest

from otsolve.formats.files import read, read_tableaux
from otsolve.model.erc import Erc


@pytest.mark.parametrize(
    ("text", "names", "labels"),
    [
        ("|A|B|E\nx|W|L|e\ny|e|W|L\n", "A B E", ("x", "y")),
        ("Title\n\nERC,A,B,C\n1,w,l,\n2,,W,L\n", "A B C", ("1", "2")),
        ("A;B;C\nW;L;e\ne;W;L\n", "A B C", ()),
        (
            "input|winner|loser|A|B|C|notes\na|e|x|W|L||odd\nb|e|y||W|L\n",
            "A B C",
            ("a e x", "b e y"),
        ),
        (
            "P|RnkRpt\n|#|2:B|1:A|3:C||L1\n|x|W|L\nMore\n|#|2:B|1:A|3:C\n|y||W|L\n",
            "B A C",
            ("x", "y"),
        ),
        ("W L e\ne W L\n", "C1 C2 C3", ()),
        ("x,W,L,e\ny,e,W,L\n", "C1 C2 C3", ("x", "y")),
        ("WLe\neWL\n", "C1 C2 C3", ()),
        ("# my own ercs\nWLe\neWL\n", "C1 C2 C3", ()),
        ("Yawelmani\nWLe\neWL\n", "C1 C2 C3", ()),
        ("# ERCs, Yawelmani, 2024\nW,L,e\ne,W,L\n", "C1 C2 C3", ()),
        ("A B C\nWLe\neWL\n", "A B C", ()),
        ("label,erc\nx,WLe\ny,eWL\n", "C1 C2 C3", ("x", "y")),
    ],
)
def test_a_comparative_tableau_is_recognised(saved, text, names, labels):
    ercs = read(saved(text))
    assert ercs.ercs == (Erc.parse("WLe"), Erc.parse("eWL"))
    assert (ercs.constraints.names, ercs.labels) == (tuple(names.split()), labels)


def test_ercs_have_rows_and_any_width(saved):
    names = "|".join(f"C{n}" for n in range(70))
    ercs = read(saved(f"|{names}\n\nx|W{'|' * 69}L\n"))
    assert (ercs.ercs, ercs.rows) == ((Erc(1, 1 << 69, 70),), (3,))


def test_a_wrong_mark_is_refused(refusal):
    assert refusal(read, "|A|B\nx|W|L\ny|Q|L\n").startswith('row 3, column A: "Q" is not a mark')
    assert refusal(read, "|A|B\nx|W*|L\n").startswith('row 2, column A: "W*" is not a mark')
    assert refusal(read, "WLe\nWL\n").startswith("row 2: this ERC has 2 marks")
    assert refusal(read, "WLe\nWLx\nLWe\n").startswith('row 2: "WLx" is not an ERC')
    assert refusal(read, "WLx\nWLe\nLWe\n").startswith('row 1: "WLx" is not an ERC')
    assert refusal(read, "|A|B\nx|(W)|L\ny|W 2|L\n").startswith('row 2, column A: "(W)" is not')
    assert refusal(read, "A B C\nW L\n  W L\n").startswith("row 2: spaces cannot show")
    assert refusal(read_tableaux, "WLe\n").startswith("this has ERCs")
