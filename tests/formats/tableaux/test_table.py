"""Headers of several rows, as spreadsheets for MaxEnt have them, and what stands under a table."""

import pytest

from otsolve.formats.files import read

ROWS = [
    "mii|mii|10|1|0|1.0986|0.3333|1.3333|0.25",
    "|mi|30|0|1|0|1|1.3333|0.75",
    "soo|soo|5|1|0|1.0986|0.3333|1.3333|0.25",
    "|so|15|0|1|0|1|1.3333|0.75",
]
BODY = "\n".join(ROWS) + "\n"
BARE = "".join("|".join(row.split("|")[:5]) + "\n" for row in ROWS)
NAMES = "input|output|freq|*Long|Keep|H|eH|Z|p\n"
SHEETS = {
    "weights between words": "|||*Long|Keep\n||FREQ|1.0986|0|H|eH|Z|p\n" + BODY,
    "weights in a worded row": "|||*Long|Keep\nInput|Cand|Freq|1.0986|0|H|eH|Z|p\n" + BODY,
    "weights only": "|||*Long|Keep\n|||1.1|0\n" + BARE,
    "worded weights only": "|||*Long|Keep\nInput|Cand|Freq|1.1|0\n" + BARE,
    "labelled as an input": NAMES + "weights|||1.0986|0\n" + BODY,
    "labelled as an output": NAMES + "|Weight:||1.0986|0\n" + BODY,
    "labelled as a frequency": "|||*Long|Keep\n||weights|1.1|0\n" + BARE,
    "written out": NAMES + "|||w = 1.0986|w = 0\n" + BODY,
    "with the objective": NAMES + "|||1.0986|0||||-33.7\n" + BODY,
    "with the objective apart": NAMES + "|||1.0986|0||||||LL|-33.7\n" + BODY,
    "with priors": NAMES + "|w||1.0986|0\n|mu||0|0\n|sigma||10|10\n" + BODY,
    "under abbreviations": "|||*Long|Keep\n|||L|K\n|||1.1|0\n" + BARE,
    "above": "||weights:|1.0986|0||objective:|-33.7\n\n" + NAMES + BODY,
    "above a blank corner": "|||1.1|0\n|||*Long|Keep\n" + BARE,
    "unnamed figures": "|||*Long|Keep\n|||1.0986|0\n" + BODY,
    "below": NAMES + BODY + "|weights||1.0986|0\n",
    "likelihood below": NAMES + BODY + "\n||||log likelihood|-33.7\n||||||||-33.7\n",
    "decimal commas": ("|||*Long|Keep\n||n|1.0986|0|H|eH|Z|p\n" + BODY).replace(".", ","),
    "a header over each": "".join(
        f"Using lexemes|{rows[0][:3]}\n{NAMES}|||1.0986|0\n" + "\n".join(rows) + "\n"
        for rows in (ROWS[:2], ROWS[2:])
    ),
}


@pytest.mark.parametrize("sheet", SHEETS)
def test_a_solver_sheet_is_its_tableaux(saved, sheet):
    tableaux = read(saved(SHEETS[sheet]))
    assert (tableaux.constraints.names, tableaux.inputs) == (("*Long", "Keep"), ("mii", "soo"))
    assert tableaux.dense.tolist() == [[1, 0], [0, 1]] * 2
    assert tableaux.frequencies.tolist() == [10, 30, 5, 15]


def test_weights_above_show_a_harmony_in_one_tableau(saved):
    tableaux = read(saved("||3|2\ninput|output|A|B|H\na|☞ b|0|-1|-2\n|c|-1|0|-3\n"))
    assert tableaux.constraints.names == ("A", "B")


@pytest.mark.parametrize(
    ("setting", "least"),
    [("|1||||5", (1, 1, 5)), ("|0.5", (0.5,) * 3), ("|||2||0", (2, 1, 0))],
)
def test_ot_help_s_minimal_weights_are_kept(saved, setting, least):
    text = f"|||A|B|C\nx|a|1|0|1|0\n|b||1|0|0\n[end of tableaux]\n[minimal weight]{setting}\n"
    assert read(saved(text)).constraints.least_weights == least
