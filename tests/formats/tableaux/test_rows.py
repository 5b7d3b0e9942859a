"""Marks, signs and repeated candidates, and what the account says of them."""

import pytest

from otsolve.formats.files import read

HEADER = "Input|Candidate|NoCoda|Max\n"


@pytest.mark.parametrize("mark", ["☞", "→ ", "-> ", "->", "=> ", "--> ", "⇒ ", "➔ ", "☹ ", "☹️"])
def test_a_mark_points_out_the_observed_form(saved, mark):
    tableaux = read(saved(f"{HEADER}/tak/|{mark}ta||*\n|tak|*!\n"))
    assert (tableaux.outputs, tableaux.frequencies.tolist()) == (("ta", "tak"), [1, 0])


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "/tak/|☹ ta||*!\n|💣 tak|*\n",
        HEADER + "/tak/|☞ ta||*!\n|💣 tak|*\n",
        "Input||Candidate|NoCoda|Max\n/tak/|☹|ta||*!\n|💣|tak|*\n",
        "|||NoCoda|Max\n/tak/|ta|☹||*!\n|tak|💣|*\n",
    ],
)
def test_a_bomb_marks_a_winner_that_is_not_observed(saved, text):
    tableaux = read(saved(text))
    assert (tableaux.outputs, tableaux.frequencies.tolist()) == (("ta", "tak"), [1, 0])


def test_a_combination_tableau_has_violations(saved, refusal):
    rows = "/tak/|☞ ta||**\n|tak|*W|L\n|tk|2 W|*L\n"
    assert read(saved(HEADER + rows)).dense.tolist() == [[0, 2], [1, 0], [2, 1]]
    assert '"W" is not a violation count' in refusal(read, HEADER + rows.replace("2 W", "W"))


def test_a_candidate_typed_twice_is_no_parse(saved, refusal):
    text = "|||NoCoda|Max\n/pat/|pat|1|1\n|pa|||1\n|pat\n"
    assert refusal(read, text).startswith('row 4, input "/pat/", candidate "pat": row 2 has')
    for tableaux in (
        read(saved(text), format="otsoft"),
        read(saved(text.replace("Max", "Max|hidden"))),
        read(saved(text.replace("|pat\n", "|pat|1\n"))),
    ):
        assert len(tableaux.constraints) == 2
        assert tableaux.account.endswith("such as 2 and 4, taken as its parses.")


def test_signs_are_turned_with_a_word_but_otsoft_takes_them_as_written(saved):
    path = saved("|||LikeLong|LikeHigh\nmee|mee|1|-1|0\n|mi||0|-1\n")
    assert read(path).dense.tolist() == [[1, 0], [0, 1]]
    assert "negative violations taken as positive" in read(path).account
    assert read(path, format="otsoft").dense.tolist() == [[-1, 0], [0, -1]]
    assert "negative" not in read(path, format="otsoft").account


def test_counts_that_would_be_rounded_into_a_tie_are_refused(refusal):
    text = "input,output,frequency,A\nx,a,1,9007199254740993\nx,b,0,9007199254740992\n"
    assert refusal(read, text).startswith('row 2, column A: "9007199254740993" is too large')


def test_a_stray_byte_that_would_garble_the_ipa_is_named(refusal):
    data = "input,output,Onset\napa,ʔapa,0\n,apa,1\n".encode() + b"# from Jos\xe9\n"
    assert "line 4 is not UTF-8, though other text" in refusal(read, data)


def test_hands_that_another_program_garbled_are_named(refusal):
    garbled = "input,output,Onset\napa,☞ ʔapa,0\n,apa,1\n".encode().decode("cp1252")
    assert "garbled mark" in refusal(read, garbled.encode())


def test_a_legacy_encoding_is_stated_or_given(saved, refusal):
    data = "input,output,frequency,Onset\nété,tété,1,0\n".encode("mac-roman")
    assert "taken as Windows-1252, as line 2 is not UTF-8" in read(saved(data)).account
    given = read(saved(data), encoding="mac-roman")
    assert (given.inputs, given.reading.assumed) == (("été",), ())
    assert "line 2 is not utf-8" in refusal(read, data, encoding="utf-8")
    assert refusal(read, data, encoding="mac").startswith('there is no encoding "mac"')
