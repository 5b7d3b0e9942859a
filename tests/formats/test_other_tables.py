"""Tables of ERCs, observations, priors and a priori rankings."""

import pytest

from otsolve.formats.files import read, read_a_priori, read_observations, read_priors, read_tableaux
from otsolve.formats.project.word_table import parse_words
from otsolve.formats.tables.delimited import parse_delimited
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.project import Word
from tests.running import EXAMPLES, otsolve

CONSTRAINTS = Constraints(("No Coda", "Max", "Dep"), ("NC", "Max", "Dep"))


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


def test_further_columns_of_observations_are_features(saved):
    text = "Survey\nSpeaker;Input;Output;Frequency\nNA;a;x;2,5\n;a;y;0\n\nSource: notes\n"
    heard = read_observations(saved(text))
    assert heard == (Observation("a", "x", 2.5, {"Speaker": "NA"}), Observation("a", "y", 0))
    assert [observation.row for observation in heard] == [3, 4]


@pytest.mark.parametrize("heading", ["n", "Tokens", "n_obs", "weight"])
def test_counts_are_found_in_any_column(saved, heading):
    heard = read_observations(saved(f"input,output,number,{heading}\na,x,plural,90\n"))
    assert heard == (Observation("a", "x", 90, {"number": "plural"}),)


@pytest.mark.parametrize("value", ["Max >> Dep", "Note: slow"])
def test_a_last_observation_is_no_footnote_whatever_its_features(saved, value):
    heard = read_observations(saved(f"remark,input,output\n,a,x\n{value},a,y\n"))
    assert heard == (Observation("a", "x"), Observation("a", "y", 1, {"remark": value}))


def test_an_observation_with_no_count_counts_once(saved):
    assert read_observations(saved(",input,output\n0,a,x\n")) == (Observation("a", "x"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,x\n", "no header row"),
        ("input,output\na,x\nb\n", "row 3, column output: this cell is blank"),
        ("input,output,count\na,x,2\na,y,\n", "row 3, column count: this count is blank"),
        ("input,output,count\na,x,few\n", 'row 2, column count: "few" is not a frequency'),
        ("input,output,frequency,count\na,x,1,2\n", 'row 1, column 4: "count" is a second column'),
        ("input,output,Number\na,x,9\n", 'row 1, column 3: the numbers under "Number" may or'),
        ("input,output,hidden\na,x,(x)\n", "row 1, column 3: only overt forms are observed"),
        ("input,output,age,age\na,x,1,2\n", 'row 1, column 4: column 3 is called "age" too'),
    ],
)
def test_bad_observations_are_refused(refusal, text, message):
    assert refusal(read_observations, text).startswith(message)


def test_an_observation_that_matches_no_candidate_is_refused(saved):
    heard = saved("input,output\napa,pa\ntak,takk\n")
    done = otsolve("check", EXAMPLES / "cv.txt", "--data", heard)
    assert done.exit_code == 2
    assert f"{heard}, row 3" in done.stderr
    assert 'did you mean "tak"' in done.stderr


@pytest.mark.parametrize(
    ("text", "spread"),
    [
        ("Constraint,Mu,Sigma\nB,1,3\nA,0,2\n", None),
        ("σ²|name|μ\n4|A|0\n9|B|1\n", None),
        ("Priors\nname;mean;Sigma^2\nA;0;4,0\nB;1;9\n", "sigma2"),
        ("A|0|2\nB|1|3\n", "sigma"),
        ("A|0|4\nB|1|9\n", "sigma2"),
    ],
)
def test_priors_go_by_name_and_by_what_the_spread_is_called(saved, text, spread):
    prior = read_priors(saved(text), spread=spread)
    assert (prior.mu_of, prior.sigma2_of) == ({"A": 0, "B": 1}, {"A": 4, "B": 9})


@pytest.mark.parametrize(
    ("text", "spread", "message"),
    [
        ("A|0|2\n", None, "row 1, column 3: with no header, this could be σ or σ²"),
        ("name,mu,sigma\nA,0,2\n", "sigma2", "row 1: both σ and σ² are named"),
        ("name,mu,width\nA,0,2\n", None, 'row 1, column 3: "width" is not mu, sigma or sigma2'),
        ("name,mu,sigma2\nA,0,100,000\n", None, "row 2, column 4: this cell is under no heading"),
        ("name,mu,mu,sigma2\nA,0,1,2\n", None, 'row 1, column 2: "mu" is given twice'),
        ("name,mu,sigma\nA,0,-2\n", None, "row 2, column sigma: sigma is -2"),
        ("A|low|2\nB|0|2\n", "sigma", 'row 1, column 2: "low" is not a number'),
        ("A|0|2\nA|0|3\n", "sigma", 'row 2, column 1: "A" has a prior on row 1 too'),
    ],
)
def test_doubtful_priors_are_refused(refusal, text, spread, message):
    assert refusal(read_priors, text, spread=spread).startswith(message)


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


@pytest.mark.parametrize(
    "text",
    [
        "n,meaning,form\n3,bush,mat\n",
        "meaning,tokens,form\n# checked, twice\nbush,3,mat\nTotal,3,\n",
        "word,gloss,ipa,count\nmatt,bush,mat,3\nSource: field notes\n",
    ],
)
def test_a_table_of_words_is_read_as_one_of_observations_is(text):
    assert parse_words(parse_delimited(text, "words")) == (Word("bush", "mat", 3),)
