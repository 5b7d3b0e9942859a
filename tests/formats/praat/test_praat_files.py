"""Praat's files, with Praat itself as the judge where it is installed."""

import shutil
import subprocess

import pytest

from otsolve.formats.files import read, read_observations
from otsolve.model.constraints import Domination
from otsolve.model.observation import Observation
from tests.running import EXAMPLES, otsolve

GRAMMAR = r"""File type = "ooTextFile"
Object class = "OTGrammar 2"

<OptimalityTheory>
0 ! leak
2 constraints
constraint [1]: "P\s{ARSE}" 100 100 1 ! not "this" or 7
constraint [2]: "No!
Way" 90 90 1

1 fixed rankings
   2 1

1 tableaus
input [1]: "a""b" 2
   candidate [1]: "[x] \-> /(x)/" 1 0
   candidate [2]: "/(y)/ \-> [y]" 0 2
"""


@pytest.fixture
def praat(tmp_path):
    """Run a Praat script in the test's folder, and give the lines that it prints."""
    if not shutil.which("praat"):
        pytest.skip("Praat is not installed")

    def run(*lines):
        (script := tmp_path / "script.praat").write_text("\n".join(lines), "utf-8")
        command = ["praat", "--no-pref-files", "--utf8", "--run", script]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_grammar_has_fixed_rankings_and_hidden_structure(saved, encoding):
    tableaux = read(saved(GRAMMAR.encode(encoding)))
    assert tableaux.constraints.a_priori == (Domination("No! Way", r"P\s{ARSE}"),)
    assert (tableaux.inputs, tableaux.outputs) == (('a"b',), ("[x]", "[y]"))
    assert tableaux.hidden == ("/(x)/", "/(y)/")
    assert (tableaux.dense.tolist(), tableaux.rows.tolist()) == ([[1, 0], [0, 2]], [16, 17])


def test_an_old_grammar_has_no_labels_and_no_plasticity(saved):
    tableaux = read(saved('"ooTextFile" "OTGrammar" 2 "A" 1 1 "B" 2 2 1 1 2 1 "a" 1 "x" 0 3'))
    assert tableaux.constraints.a_priori == (Domination("A", "B"),)
    assert tableaux.dense.tolist() == [[0, 3]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('" 0 2', '" 0 two', r'row 17: "/(y)/ \-> [y]" has 1 violation counts for 2'),
        ('" 0 2', '" 0 2x', 'row 17: "2x" is not a number'),
        ('b" 2', 'b" 3', "the file ends early"),
        ('b" 2', 'b" 1', "row 17: there are more candidates"),
        ("   2 1", "   2 3", "row 8: a fixed ranking is out of range"),
        ("2 constraints", "1 constraints", "row 7: the number of"),
        ("OTGrammar 2", "TextGrid", "this is a Praat TextGrid"),
    ],
)
def test_a_broken_grammar_is_refused(refusal, old, new, message):
    assert refusal(read, GRAMMAR.replace(old, new)).startswith(message)


@pytest.mark.parametrize(
    "pairs",
    [
        'pairs: size = 1\npairs [1]:\n string1 = "a"\n string2 = "x"\n weight = 2.5\n',
        '1\n"a"\n"x"\n2.5\n',
        '1 pairs\n"a"|"x"|2.5|7|a\n',
    ],
)
def test_a_distribution_is_long_short_or_has_extra_columns(saved, pairs):
    path = saved(f'"ooTextFile" ! a comment\nPairDistribution\n{pairs}')
    assert read_observations(path) == (Observation("a", "x", 2.5),)


@pytest.mark.parametrize("source", ["cv", "hidden", "ilokano"])
def test_praat_opens_what_is_written_and_picks_the_same_winners(request, saved, praat, source):
    if source == "ilokano":
        path = request.getfixturevalue("corpus") / "otsoft/ilokano.txt"
    elif source == "hidden":
        path = saved('UR,SR,hidden,p,A,B,C\n"a,x,(x),1,1,1,0\n"a,x,[x],1,1,0,0\n"a,y,(y),0,0,0,1\n')
    else:
        path = EXAMPLES / "cv.txt"
    folder = saved("", "script.praat").parent
    for name in "out.OTGrammar", "out.PairDistribution":
        assert otsolve("convert", path, folder / name).exit_code == 0
    printed = praat(
        'pairs = Read from file: "out.PairDistribution"',
        "size = Get number of pairs",
        'Read from file: "out.OTGrammar"',
        "for tableau to size",
        "  winner = Get winner: tableau",
        "  label$ = Get candidate: tableau, winner",
        "  appendInfoLine: label$",
        "endfor",
    )
    winners = [observation.output for observation in read(path).observations()]
    assert [label.split(r" \-> ")[0] for label in printed] == winners


def test_praat_keeps_the_fixed_rankings_and_all_else_that_it_is_given(saved, praat):
    path = saved(GRAMMAR)
    otsolve("convert", path, path.with_name("out.OTGrammar"))
    praat('Read from file: "out.OTGrammar"', 'Save as short text file: "back.OTGrammar"')
    assert read(path.with_name("back.OTGrammar")) == read(path)


def test_praat_s_own_metrics_grammar_has_hidden_structure(tmp_path, praat):
    options = '"Equal", "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"'
    praat(f"Create metrics grammar: {options}", 'Save as text file: "metrics.OTGrammar"')
    first = read(tmp_path / "metrics.OTGrammar")[0].candidates[:2]
    assert [(c.output, c.hidden) for c in first] == [("[L1 L]", "/(L1) L/"), ("[L1 L]", "/(L1 L)/")]
