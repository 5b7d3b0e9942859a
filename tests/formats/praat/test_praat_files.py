"""Praat's files, with Praat itself as the judge where it is installed."""

from functools import partial

import pytest

from otsolve.formats.files import read, read_observations
from otsolve.model.constraints import Domination
from otsolve.model.observation import Observation
from tests.praat import run_praat
from tests.running import EXAMPLES, otsolve, otsolve_json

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
    return partial(run_praat, tmp_path)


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


PARSES = r"""File type = "ooTextFile"
Object class = "OTGrammar 2"
<OptimalityTheory> 0 2 "Left" 100 100 1 "Right" 100 100 1 0 1
"|mo ne ru|" 2
"[mo NE ru] \-> /(mo NE) ru/" 0 1
"[mo NE ru] \-> /mo (NE ru)/" 1 0
"""


def pairs(*lines):
    return "\n".join(['"ooTextFile" "PairDistribution"', f"{len(lines)} pairs", *lines]).encode()


@pytest.mark.parametrize(
    ("label", "basis"),
    [
        (r"[mo NE ru] \-> /(mo NE) ru/", ["WL"]),
        (r"/mo (NE ru)/ \-> [mo NE ru]", ["LW"]),
    ],
)
def test_a_pair_with_a_whole_label_observes_that_parse(saved, label, basis):
    grammar, heard = saved(PARSES.encode()), saved(pairs(f'"|mo ne ru|" "{label}" 100'), "heard")
    assert [e["erc"] for e in otsolve_json("basis", grammar, "--data", heard)["ercs"]] == basis
    assert otsolve_json("count", grammar, "--data", heard)["count"] == "1"
    out = grammar.with_name("out.OTGrammar")
    assert otsolve_json("convert", grammar, out, "--data", heard)["lost"] == ["the frequencies"]
    assert read(out) == read(grammar)


def test_a_pair_with_an_overt_form_leaves_the_parse_open(saved):
    heard = saved(pairs('"|mo ne ru|" "[mo NE ru]" 100'), "heard")
    assert otsolve_json("count", saved(PARSES.encode()), "--data", heard)["count"] == "2"


def test_a_weight_may_be_a_fraction(saved, refusal):
    path = saved(pairs('"pat" "pa" 2/3', '"pat" "pat" 1/3'))
    assert [o.count for o in read_observations(path)] == [2 / 3, 1 / 3]
    assert '"1/0" is not a number' in refusal(read_observations, pairs('"pat" "pa" 1/0'))


def test_a_file_may_lack_its_two_first_lines(saved):
    tableaux = read(
        saved(
            '2 constraints:\nconstraint [1]: "Left" 1 100\nconstraint [2]: "Right" 1 100\n\n'
            '1 tableaus\ninput [1]: "mone" 2\n|candidate [1]: "MOne" 0 1\n|"moNE" 1 0\n'
        )
    )
    assert (tableaux.outputs, tableaux.dense.tolist()) == (("MOne", "moNE"), [[0, 1], [1, 0]])
    assert tableaux.rows.tolist() == [7, 8]
    assert read_observations(saved('1 pairs\n"a" "x" 2\n')) == (Observation("a", "x", 2),)


def test_a_binary_file_is_named_with_a_cure_that_works(tmp_path, praat):
    praat("Create NoCoda grammar", 'Save as binary file: "binary"')
    done = otsolve("check", tmp_path / "binary")
    assert done.exit_code == 2
    assert "binary Praat file" in done.stderr
    assert "Save as text file" in done.stderr
    praat('Read from file: "binary"', 'Save as text file: "text"')
    assert read(tmp_path / "text").inputs == ("pat", "pa")


# Only the second parse of x can win beside z, which needs B above A.
AMBIGUOUS = """UR,SR,hidden,p,A,B,C
a,x,(x),1,0,1,0
a,x,[x],1,2,0,0
a,y,(y),0,0,0,1
b,w,(w),0,0,1,0
b,z,(z),1,1,0,0
"""


@pytest.mark.parametrize("source", ["labelled", "unlabelled", "stress"])
def test_praat_learns_the_overt_forms_from_what_is_written(request, saved, praat, source):
    options, path = [], saved(AMBIGUOUS)
    if source == "unlabelled":
        grammar = '"ooTextFile" "OTGrammar" 3 "A" 1 1 "B" 1 1 "C" 1 1 0 2'
        path = saved(f'{grammar} "a" 3 "x" 0 1 0 "x" 2 0 0 "y" 0 0 1 "b" 2 "w" 0 1 0 "z" 1 0 0')
        options = ["--data", saved(pairs('"a" "x" 1', '"b" "z" 1'), "heard")]
    elif source == "stress":
        path = request.getfixturevalue("corpus") / "praat/stress.OTGrammar"
        options = ["--data", path.with_name("stress-1.PairDistribution")]
    folder = saved("", "script.praat").parent
    otsolve_json("convert", path, folder / "out.OTGrammar", *options)
    lost = otsolve_json("convert", path, folder / "out.PairDistribution", *options)["lost"]
    assert "several parses" in lost[-1]
    printed = praat(
        "random_initializeWithSeedUnsafelyButPredictably (1)",
        'pairs = Read from file: "out.PairDistribution"',
        'grammar = Read from file: "out.OTGrammar"',
        "Reset all rankings: 100",
        "plusObject: pairs",
        'Learn: 0, "EDCD", 1, 5000, 1, 1, 0, "yes", 1',
        "selectObject: grammar",
        "size = Get number of tableaus",
        "for tableau to size",
        "  winner = Get winner: tableau",
        "  label$ = Get candidate: tableau, winner",
        "  appendInfoLine: label$",
        "endfor",
    )
    heard = read_observations(options[1]) if options else read(path).observations()
    assert [label.split(r" \-> ")[0] for label in printed] == [each.output for each in heard]


def test_a_distribution_that_praat_draws_from_its_metrics_grammar_is_consistent(tmp_path, praat):
    options = '"Equal", "FtNonfinal", "no", "no", "no", "Nonfinal", "yes", "no", "no"'
    praat(
        f"Create metrics grammar: {options}",
        "Reset to random total ranking: 100, 1",
        'Save as text file: "grammar"',
        "To PairDistribution: 1, 0",
        'Save as text file: "heard"',
    )
    assert otsolve_json("check", tmp_path / "grammar", "--data", tmp_path / "heard")["consistent"]
