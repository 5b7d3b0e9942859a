"""A file as people save or type it gives the same result as the clean one."""

from unicodedata import normalize

import pytest

from otsolve.formats.files import read, read_a_priori, read_observations, write
from otsolve.model.tableaux import Candidate, Tableau, Tableaux
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited
from tests.running import EXAMPLES

CLEAN = "|||Onset|Dep\né|té|1||1\n|é||2|\nat|a|0.5|1|\n|ta||0|1.5\n"
EXPECTED = Tableaux.of(
    ["Onset", "Dep"],
    [
        Tableau("é", [Candidate("té", [0, 1], 1), Candidate("é", [2, 0])]),
        Tableau("at", [Candidate("a", [1, 0], 0.5), Candidate("ta", [0, 1.5])]),
    ],
)
HEADER, BODY = CLEAN.split("\n", 1)
WAYS = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "commas": CLEAN.replace("|", ","),
    "semicolons, decimal commas": CLEAN.replace("|", ";").replace(".", ","),
    "tabs, decimal commas": CLEAN.replace(".", ","),
    "Excel's separator line": "sep=;\n" + CLEAN.replace("|", ";"),
    "title": "Hiatus, second draft\n\n" + CLEAN,
    "title of two cells": "Hiatus|2024\n" + CLEAN,
    "title in the corner": "Hiatus" + CLEAN,
    "title, table shifted": "Hiatus\n|" + CLEAN.replace("\n", "\n|"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n||\n \n"),
    "empty columns": CLEAN.replace("|", "||"),
    "ragged": CLEAN.replace("|\n", "\n"),
    "trailing separators": CLEAN.replace("\n", "|||\n"),
    "padded": CLEAN.replace("|", " |\N{NO-BREAK SPACE}"),
    "all quoted": '"' + CLEAN.strip("\n").replace("|", '", "').replace("\n", '"\n"') + '"',
    "1.0": CLEAN.replace("|1|", "|1.0|"),
    "asterisks": CLEAN.replace("||1\n", "||*\n").replace("|2|", "|**!|"),
    "hand as frequency": CLEAN.replace("té|1", "té|☞"),
    "hand on the label": CLEAN.replace("té|1", "☞ té|"),
    "hand in a column": "||||Onset|Dep\né|☞|té|||1\n||é||2|\nat||a|0.5|1|\n||ta||0|1.5\n",
    "decomposed": normalize("NFD", CLEAN),
    "two header rows": f"{HEADER}\n{CLEAN}",
    "header words": "INPUT|Candidate|freq.|Onset|Dep\n" + BODY,
    "other words over a frequency": "word|form|Tokens|Onset|Dep\n" + BODY,
    "header again": CLEAN.replace("at|", f"\n{HEADER}\nat|"),
    "input on its own row": CLEAN.replace("at|", "at\n|"),
    "comment": CLEAN.replace("\n|é", "\n# check this\n|é"),
    "comment with commas": CLEAN.replace("\n|é", "\n# asked, 3 May\n|é").replace("|", ","),
    "footnote with a comma": (CLEAN + "Source: Kager 1999, ch. 3\n").replace("|", ","),
    "ranking under the candidates": CLEAN + "|Ranking: Onset >> Dep\n",
    "footnote": CLEAN + "\nSource: field notes\n",
    "totals": CLEAN + "Total||1.5|3|2.5\n",
    "remarks": CLEAN.replace("Dep", "Dep|Notes").replace("1.5", "1.5|rare"),
    "negative throughout": "|||Onset|Dep\né|té|1||-1\n|é||−2|\nat|a|0.5|-1|\n|ta||0|-1.5\n",
    "OT-Help's trailer": CLEAN + "[end of tableaux]\n[noise]|1\n",
    "spaces": "input output p  Onset Dep\né té 1 0 1\né é 0 2 0\n at a 0.5 1 0\nat ta 0 0 1.5\n",
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_tableaux(saved, way):
    assert read(saved(WAYS[way])) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_every_encoding_gives_the_same_tableaux(saved, encoding):
    mark = "\ufeff" if "16" in encoding else ""
    assert read(saved((mark + CLEAN.replace("|", "\t")).encode(encoding))) == EXPECTED


def test_accents_match_between_a_tableau_and_its_data(saved):
    heard = read_observations(saved(normalize("NFD", "input,output\né,é\n"), "heard.csv"))
    assert read(saved(CLEAN)).observe(heard).frequencies.tolist() == [0, 1, 0, 0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\xef\xbb\xbf\r\n", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "this is not a text file"),
        (b"PK\3\4 and no more", "this is not a workbook"),
        (b",,,\n,,\n", "no header row"),
        (b"Dear editor,\nwe enclose our paper.\n", "no header row"),
    ],
)
def test_what_is_no_table_is_refused(refusal, content, cause):
    assert refusal(read, content).startswith(cause)


@pytest.mark.parametrize(
    "limit", [{"bytes": 20}, {"cells": 10}, {"candidates": 3}, {"constraints": 1}], ids=str
)
def test_a_file_past_a_limit_is_refused(saved, limit):
    with limited(**limit), pytest.raises(LimitError, match=f"--max {next(iter(limit))}="):
        read(saved(CLEAN))


@pytest.mark.parametrize("comment", ["# see p. 3, note 2", "#todo", "## Hiatus ##", '"# a,b"'])
@pytest.mark.parametrize("delimiter", "|,")
def test_one_rule_drops_comments_from_every_table(saved, comment, delimiter):
    def commented(text):
        first, *rest = text.replace("|", delimiter).splitlines(keepends=True)
        return saved("".join(f"{line}{comment}\n" for line in [first, *rest]))

    assert read(commented(CLEAN)) == EXPECTED
    assert len(read(commented("|A|B\nx|W|L\n"))) == 1
    assert len(read_observations(commented("input|output\n#a#|#b\n"))) == 1
    assert len(read_a_priori(commented("Onset >> Dep\n"), EXPECTED.constraints)) == 1


@pytest.mark.parametrize("name", ["cv.json", "cv.OTGrammar", "cv.xlsx", "cv.csv"])
def test_every_reader_gives_an_account(tmp_path, name):
    write(read(EXAMPLES / "cv.txt"), tmp_path / name)
    account = read(tmp_path / name).account
    assert account.startswith(f"Read {tmp_path / name}")
    assert ("no winners" if name.endswith("Grammar") else "winners from") in account


@pytest.mark.parametrize(
    ("name", "option"),
    [("cv.json", "ignore"), ("cv.OTGrammar", "frequency"), ("cv.xlsx", "encoding")],
)
def test_an_option_that_cannot_apply_is_refused(tmp_path, name, option):
    write(read(EXAMPLES / "cv.txt"), tmp_path / name)
    with pytest.raises(ValueError, match=f"leave out --{option}"):
        read(tmp_path / name, **{option: "x"})


def test_a_column_of_ercs_can_be_ignored(saved):
    ercs = read(saved("|A|B|C\nx|W|L|L\n"), ignore=["B"])
    assert (ercs.constraints.names, str(ercs.ercs[0])) == (("A", "C"), "WL")
    assert 'passed over "B"' in ercs.account
