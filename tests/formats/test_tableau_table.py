"""The layouts of violation tableaux, and the mistakes that must not pass in silence."""

import pytest

from otsolve.formats.files import read
from otsolve.runtime.errors import InputError


def test_the_first_candidate_is_kept_under_one_header_row(saved):
    assert read(saved("|||A|B\na|b||*|\n|c|1||*\n")).outputs == ("b", "c")


def test_a_second_header_row_has_abbreviations(saved):
    tableaux = read(saved("|||No Coda|Max\n|||*C\n\na|b|1|1\n"))
    assert tableaux.constraints.abbreviations == ("*C", "Max")
    assert tableaux.rows.tolist() == [4]


@pytest.mark.parametrize("rows", ["w|x|y|No Coda|Max\n|||NC|Mx", "|||No Coda|Max\nUR|SR|p|NC|Mx"])
def test_either_header_row_may_have_words_over_the_labels(saved, rows):
    constraints = read(saved(f"{rows}\na|b|1|1\n")).constraints
    assert (constraints.names, constraints.abbreviations) == (("No Coda", "Max"), ("NC", "Mx"))


@pytest.mark.parametrize(
    "rows",
    [
        "|||M|M|F",
        "class|||markedness|m|Faithfulness",
        "|||a|b|c\n|||M|M|F",
        "|||M|M|F\n|||a|b|c",
    ],
)
def test_a_row_under_the_header_declares_classes(saved, rows):
    constraints = read(saved(f"|||A|B|C\n{rows}\na|b|1|1\n")).constraints
    assert (constraints.markedness, constraints.faithfulness) == (("A", "B"), ("C",))


def test_classes_are_never_guessed_from_names_or_abbreviations(saved):
    constraints = read(saved("|||Max|*Front\n|||M|F\na|b|1|1\n")).constraints
    assert (constraints.abbreviations, constraints.markedness) == (("M", "F"), ())


def test_repeated_trials_add_up_and_do_not_inflate_a_tableau(saved):
    rows = "a,x,1,1\na,y,0,0\nb,z,1,2\na,x,2,1\na,y,0.25,0\n"
    tableaux = read(saved("Input,Output,Frequency,A\n" + rows))
    assert (tableaux.inputs, tableaux.outputs) == (("a", "b"), ("x", "y", "z"))
    assert tableaux.frequencies.tolist() == [3, 0.25, 1]
    assert tableaux.rows.tolist() == [2, 3, 4]


def test_a_repeated_input_starts_a_tableau_where_inputs_are_left_blank(saved):
    assert read(saved("|||A\na|x|1|1\n|y\na|x||1\n|y|1\n")).inputs == ("a", "a")


def test_a_probability_on_every_parse_counts_once(saved):
    rows = "a|x|(x)|1|1|0\na|y|(y)|0|1|1\na|x|[x]|1|0|1\n"
    tableaux = read(saved("input|output|hidden|probability|A|B\n" + rows))
    assert tableaux.hidden == ("(x)", "(y)", "[x]")
    assert tableaux.forms.frequencies.tolist() == [1, 0]


def test_the_nested_layout_is_the_flat_one_folded(saved):
    nested = "UR,SR,p,HR,A,B\na\n,x,1\n,,,(x),1,0\n,,,[x],0,1\n,y,0\n,,,(y),0,0\n"
    flat = "input,output,hidden,p,A,B\na,x,(x),1,1,0\na,x,[x],1,0,1\na,y,(y),0,0,0\n"
    assert read(saved(nested)) == read(saved(flat))


def test_otworkplace_s_numbering_is_taken_off(saved):
    tableaux = read(saved("P|VT.#\nCand#|input|output|opt|1:A|2:B\n1.1|a|x|1|1\n1.2||y|||1\n"))
    assert (tableaux.constraints.names, tableaux.outputs) == (("A", "B"), ("x", "y"))


def test_constraints_may_have_names_like_header_words(saved):
    tableaux = read(saved("input,output,Weight,N,HR,Parse\na,x,1,2,3,4\n"))
    assert tableaux.dense.tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize("format", [None, "otsoft"])
@pytest.mark.parametrize("corner", ["||", "input|output|"])
def test_an_empty_frequency_column_takes_no_constraint_with_it(saved, corner, format):
    name = "A" if corner.strip("|") else "N"
    tableaux = read(saved(f"{corner}|{name}|B\na|x||1|2\n"), format=format)
    assert tableaux.dense.tolist() == [[1, 2]]


def test_counts_far_below_hands_are_counts(saved):
    tableaux = read(saved("|||A\n" + "".join(f"a{n}|x|☞|1\n" for n in range(99)) + "b|x|7|1\n"))
    assert tableaux.frequencies.tolist() == [1] * 99 + [7]


def test_no_winner_and_one_candidate_are_kept(saved):
    tableaux = read(saved("|||A\na|x||1\n|y\nb|z|1|1\n"))
    assert [len(tableau.candidates) for tableau in tableaux] == [2, 1]
    assert tableaux.frequencies.tolist() == [0, 0, 1]


def test_rewards_among_penalties_keep_their_sign(saved):
    assert read(saved("|||A|B\na|x|1|-1|2\n")).dense.tolist() == [[-1, 2]]


def test_the_format_option_reads_columns_by_position(saved, refusal):
    text = "Wort|Form|Anzahl|A\na|x|3|1\n"
    assert "--format otsoft" in refusal(read, text)
    assert read(saved(text), format="otsoft").frequencies.tolist() == [3]


@pytest.mark.parametrize(
    ("cells", "frequencies"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1 234", "1.234,5"], [1234, 1234.5]),
        (["1.234", "0.5"], [1.234, 0.5]),
        (["40%", "1e2"], [0.4, 100]),
        (["TRUE", "FALSE"], [1, 0]),
    ],
)
def test_a_column_shows_how_its_numbers_are_written(saved, cells, frequencies):
    text = "|||A\na|x|{}|1\n|y|{}\n".format(*cells)
    assert read(saved(text)).frequencies.tolist() == frequencies


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("|||A|Max\n\na|x|1|1|one\n", 'row 3, column Max: "one" is not a violation count (use'),
        ("|||A\na|x|1|NA\n", 'row 2, column A: "NA" is not a violation count'),
        ("|||A\na|x|1|1e999\n", 'row 2, column A: "1e999" is not a violation count'),
        ("|||A\na|x|many|1\n", 'row 2, column 3: "many" is not a frequency'),
        ("|||A\na|x|-1|1\n", 'row 2, column 3: "-1" is not a frequency'),
        ("|||A\na|x|1,234|1\n", 'row 2, column 3: "1,234" could be a thousands separator'),
        ("|||A|A\na|x|1|1\n", 'row 1, column 5: column 4 is called "A" too'),
        ("|||A\na|x|1|1|2\n", 'row 2, column 5: "2" stands in a column with no name'),
        ("|||A\na|x|1|1\n||1|2\n", "row 3, column 2: this row has no candidate"),
        ("|||A\n|x|1|1\na|y\n", "row 2, column 1: the first candidate has no input"),
        ("|||A|B\n|||a|b\n|||M|X\na|x|1|1\n", 'row 3, column 5: "X" is not a class'),
        ("|||A\na|x|1|1\n|x|2|0\n", 'row 2, input "a", candidate "x": parses of one overt form'),
        ("input,output,count\na,x,1\n", "row 1: there are no constraint columns"),
        ("input,output,count,A\n", "there are no candidates"),
        ("A,input,output,B\n1,a,x,1\n", 'row 1, column 1: "A" stands before the input'),
    ],
)
def test_a_mistake_is_refused_with_its_place(refusal, text, message):
    assert refusal(read, text).startswith(message)


@pytest.mark.parametrize(
    ("header", "winner"),
    [
        ("input|output|Onset|Dep", "ʔa ☞"),
        ("input|output|Onset|Dep", "→ ʔa"),
        ("input|output|*Low-Freq|Dep", "☞ʔa"),
        ("input|output|Count-Mora|Dep", "☞ ʔa"),
        ("Hiatus||draft|Jan|2027|JS\n||Onset|Dep", "☞ ʔa"),
    ],
)
def test_winners_and_constraints_survive_what_is_typed_around_them(saved, header, winner):
    tableaux = read(saved(f"{header}\na|{winner}|0|1\n|a|1|0\n"))
    assert [heard.output for heard in tableaux.observations()] == ["ʔa"]
    assert (tableaux.violations.tolist(), tableaux.constraints.names[1]) == (
        [[0, 1], [1, 0]],
        "Dep",
    )


def test_speakers_are_not_constraints(saved):
    tableaux = read(saved("input|output|count|speaker|Dep\na|b|1|1|2\na|b|1|2|2\n"))
    assert (tableaux.constraints.names, tableaux.frequencies.tolist()) == (("Dep",), [2])


@pytest.mark.parametrize("name", ["*C#", "ID"])
def test_a_first_column_of_marks_is_a_constraint_whatever_its_name(saved, name):
    assert read(saved(f"|{name}|Max\nta~tak|W|L\n")).constraints.names == (name, "Max")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("input,output,A\na,b,1\na,c,0\ni,d,1\n,e,0\n", "row 3.*left blank in row 5"),
        ('input,output,A\na,b,1\n",c,0\ni,d,1\n",e,0\n', "row 3.*ditto"),
        ("input  output  A  B\na      b          *\n", "row 2.*which cells are blank"),
        ("input,output,count,A\na,b,70,0\n,c,30,1\n,Total,100,\n", "row 4.*adds up those above"),
        ("input,output,A\n/a/,a,*!\n☞,ʔa,\n", "row 3.*among the inputs"),
        (",input,output,A\n☞,a,b,0\n☹,,c,1\n", "row 3.*both ☹ and ☞"),
        (",input,output,A\n☞,a,b,0\nbad,,c,1\n", 'row 3.*"bad" stands among'),
        ("input,output,freq,A\na,☞ b,0,1\n,c,1,0\n", "row 2, column freq.*frequency 0"),
        ("input,output,Align(Ft,L),Dep\na,b,0,1\n", "row 1.*a comma has cut"),
    ],
)
def test_rows_that_could_be_read_in_two_ways_are_refused(saved, text, message):
    with pytest.raises(InputError, match=message):
        read(saved(text))


@pytest.mark.parametrize("name", ["Harmony", "Total"])
def test_a_constraint_or_a_candidate_that_sums_nothing_may_have_any_name(saved, name):
    text = f"input,output,count,A,B,{name}\n# a #,b,1,1,0,0\n,c,2,0,1,1\n,{name},1,2,1,0\n"
    tableaux = read(saved(text))
    assert (tableaux.inputs, tableaux.outputs[-1]) == (("# a #",), name)
    assert tableaux.constraints.names[-1] == name


@pytest.mark.parametrize("heading", ["Winner?", "Attested", "Percentage", "probabilities"])
def test_other_words_for_the_frequency_name_no_constraint(saved, heading):
    tableaux = read(saved(f"input,output,{heading},trial,A\na,b,1,1,0\na,c,0,1,1\na,b,1,2,0\n"))
    assert (tableaux.constraints.names, tableaux.frequencies.tolist()) == (("A",), [2, 0])
