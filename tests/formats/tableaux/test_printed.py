"""Tableaux as they stand in papers and handouts."""

import pytest

from otsolve.formats.files import read

ONE = "/tak/|NoCoda|Dep|Max\n☞ ta|||*\ntak|*!\nta.ki||*!\n"
TWO = "/pa/|NoCoda|Dep|Max\np|*!||*\n☞ pa\n"
PLAIN = "input|output|NoCoda|Dep|Max\n/tak/|☞ ta|||1\n|tak|1\n|ta.ki||1\n/pa/|p|1||1\n|☞ pa\n"
SHEETS = {
    "one under another": ONE + TWO,
    "apart": f"{ONE}\n{TWO}",
    "captions": f"(1) Deletion\n{ONE}(2) Nothing to do\n{TWO}",
    "plain captions": f"Deletion\n{ONE}\nNothing to do\n{TWO}",
    "the word input": (ONE + TWO).replace("/tak", "Input: /tak").replace("/pa", "Input: /pa"),
    "input above": (ONE + TWO).replace("/|", "/\n|"),
    "input above a word": (ONE + TWO).replace("/|", "/\nCandidates|"),
    "another order": ONE + "/pa/|Max|NoCoda|Dep\np|*|*!\n☞ pa\n",
    "letters": "/tak/|NoCoda|Dep|Max\na. ☞ ta|||*\nb. tak|*!\nc. ta.ki||*!\n"
    "/pa/|NoCoda|Dep|Max\na. p|*!||*\n☞ b. pa\n",
    "letters apart": "/tak/||NoCoda|Dep|Max\na.|☞ ta|||*\nb.|tak|*!\nc.|ta.ki||*!\n"
    "/pa/||NoCoda|Dep|Max\na.|p|*!||*\nb. ☞|pa\n",
    "hands apart": "|/tak/|NoCoda|Dep|Max\n☞|ta|||*\n|tak|*!\n|ta.ki||*!\n"
    "|/pa/|NoCoda|Dep|Max\n|p|*!||*\n☞|pa\n",
    "combination": "/tak/|NoCoda|Dep|Max\n→ ta|||*\ntak|*W||L\nta.ki||*!W|L\n"
    "/pa/|NoCoda|Dep|Max\np|W 1||W₁\n→ pa\n",
    "harmonies": "weights|3|2|1\n/tak/|NoCoda|Dep|Max|H\n☞ ta|||-1|-1\ntak|-1|||-3\n"
    "ta.ki||-1||-2\n\nweights|3|2|1\n/pa/|NoCoda|Dep|Max|H\np|-1||-1|-4\n☞ pa||||0\n",
    "weights under the names": (ONE + TWO).replace("Max\n", "Max\n|3|2|1\n"),
    "weights labelled w": (ONE + TWO).replace("Max\n", "Max\nw|3|2|1\n"),
    "weights that differ": ONE.replace("Max\n", "Max\n|w=3|w=2|w=1\n") + "weights|1|1|1\n" + TWO,
    "a ranking under them": ONE + TWO + "Ranking: NoCoda, Dep >> Max\n",
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_printed_tableaux_are_the_plain_table(saved, sheet):
    assert read(saved(SHEETS[sheet])) == read(saved(PLAIN))


def test_an_input_needs_no_slashes_over_a_hand(saved):
    assert read(saved((ONE + TWO).replace("/", ""))).inputs == ("tak", "pa")


def test_a_tableau_with_an_empty_corner_is_refused(refusal):
    assert "has no input (write one in its corner)" in refusal(read, ONE.replace("/tak/", ""))


def test_a_mistake_is_refused_with_its_own_row_and_column(refusal):
    assert refusal(read, ONE + TWO.replace("*!", "x")).startswith('row 6, column NoCoda: "x"')
    assert '"Dep" is in only some' in refusal(read, ONE + "/pa/|NoCoda|Max\n☞ pa\n")
