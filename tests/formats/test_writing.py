"""What is written reads back the same, but for what the writer says it could not hold."""

import csv
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy.sparse import csr_array, issparse

from otsolve.formats.files import read, read_observations, write
from otsolve.model.candidate_table import ARROW
from otsolve.model.constraints import Constraints, Domination
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.tableaux import Candidate, Tableau, Tableaux
from otsolve.runtime.errors import InputError

STORED = Path(__file__).parent / "stored"
LABELS = [
    *["=clitic", "-se", "+hi", "@", "NA", "null", "1", "1.0", "007", "TRUE", "#REF!", "<C>", "*V:"],
    *["a_b & c", r"\s{x}", "ʔə̃ŋ", "'stad", '"pa', 'ta"', '"pa"', "a,b", "a;b", "x!y", "_x0041_"],
    *["e", "L", "W", "# a", "Total", "input", "output"],
]
NAMES = [label for label in LABELS if label not in ("input", "output")]
DECLARED = Constraints(
    ("Onset", "Dep"), ("Ons", "Dep"), ("Onset",), ("Dep",), (Domination("Onset", "Dep"),)
)
RICH = Tableaux.of(
    DECLARED,
    [Tableau("a", [Candidate("a", [1, 0], 0, "(a)"), Candidate("ʔa", [0, 1.5], 2, "(ʔa)")])],
)


def random_tableaux(generator, *, hidden, numbers):
    names = generator.sample(NAMES, generator.randint(1, 4))

    def candidates():
        heard = {label: generator.choice([0, *map(abs, numbers)]) for label in LABELS}
        for output in generator.choices(generator.sample(LABELS, 3), k=generator.randint(2, 4)):
            violations = generator.choices(numbers, k=len(names))
            yield Candidate(output, violations, heard[output], generator.choice(LABELS) * hidden)

    inputs = generator.choices(LABELS, k=generator.randint(1, 4))
    tableaux = Tableaux.of(names, [Tableau(label, list(candidates())) for label in inputs])
    violations = tableaux.dense.copy()
    violations[0, 0] = 1  # so that they are not negative throughout
    return replace(tableaux, violations=violations)


@pytest.mark.parametrize("extension", [".txt", ".csv", ".tsv", ".xlsx", ".json", ".OTGrammar"])
def test_tableaux_survive_a_round_trip(tmp_path, extension):
    generator, path = random.Random(0), tmp_path / f"out{extension}"
    praat = extension == ".OTGrammar"
    for trial in range(20 if extension == ".xlsx" else 80):
        fractions = [] if praat or extension == ".txt" else [0.1, 1.234, 1e-7]
        numbers = [0, 0, 1, 12, -1, 1234, *fractions]
        tableaux = random_tableaux(
            generator, hidden=trial % 2 * (extension != ".txt"), numbers=numbers
        )
        if praat:
            tableaux = replace(tableaux, frequencies=np.zeros(len(tableaux.outputs)))
        assert write(tableaux, path) == ()
        assert read(path) == tableaux


@pytest.mark.parametrize("extension", [".txt", ".csv", ".xlsx", ".json"])
def test_ercs_survive_a_round_trip(tmp_path, extension):
    generator, path = random.Random(1), tmp_path / f"out{extension}"
    names = [name for name in NAMES if name not in "eLW"]
    for trial in range(20 if extension == ".xlsx" else 80):
        width, height = generator.randint(1, 9), generator.randint(1, 5)
        ercs = ErcSet(
            Constraints(tuple(generator.sample(names, width))),
            tuple(Erc.parse("".join(generator.choices("WLe", k=width))) for _ in range(height)),
            tuple(generator.choices(LABELS, k=height * (trial % 2))),
        )
        assert write(ercs, path) == ()
        assert read(path) == ercs


def test_frequencies_survive_as_a_pair_distribution(tmp_path):
    generator, path = random.Random(2), tmp_path / "out.PairDistribution"
    for _ in range(50):
        tableaux = random_tableaux(generator, hidden=True, numbers=[1, 0.1, 1e-7, 1e20])
        if tableaux.frequencies.any():
            write(tableaux, path)
            pairs = [(o.input, o.output.split(ARROW)[0], o.count) for o in read_observations(path)]
            assert pairs == [(o.input, o.output, o.count) for o in tableaux.observations()]


@pytest.mark.parametrize(
    ("extension", "words"),
    [
        (".txt", ["markedness", "a priori", "hidden"]),
        (".csv", ["abbreviations", "a priori"]),
        (".xlsx", ["a priori"]),
        (".OTGrammar", ["abbreviations", "markedness", "frequencies"]),
        (".json", []),
    ],
)
def test_a_writer_says_what_it_cannot_hold(tmp_path, extension, words):
    lost = write(replace(RICH, violations=RICH.dense.round()), tmp_path / f"out{extension}")
    assert len(lost) == len(words)
    assert all(word in what for word, what in zip(words, lost, strict=True))


@pytest.mark.parametrize(
    ("tableaux", "words"),
    [
        ([Tableau("a", [Candidate("", [1])])], '"", which becomes "∅"'),
        ([Tableau("a", [Candidate("x", [-1])])], "negative throughout"),
        ([Tableau("a", [Candidate("x", [1])])] * 2, "the same input"),
    ],
)
def test_a_change_of_meaning_is_reported(tmp_path, tableaux, words):
    [lost] = write(Tableaux.of(["A"], tableaux), tmp_path / "out.csv")
    assert words in lost


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (RICH, "out.OTGrammar", "Praat cannot hold 1.5 violations"),
        (RICH, "out.txt", 'candidate "ʔa": OTSoft cannot hold 1.5 violations'),
        (ErcSet.parse("WL"), "out.OTGrammar", "Praat has no file for ERCs"),
        (RICH, "out.doc", "the extension names no format"),
    ],
)
def test_a_refusal_leaves_the_old_file_and_nothing_else(saved, data, name, cause):
    path = saved(b"old", name)
    with pytest.raises(InputError, match=cause):
        write(data, path)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: b"old"}


def test_a_failure_while_writing_leaves_the_old_file_and_nothing_else(saved, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = saved(b"old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write(RICH, path, format="csv")
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == {path: b"old"}


@pytest.mark.parametrize("extension", [".txt", ".csv", ".xlsx", ".OTGrammar", ".json"])
def test_least_weights_are_kept_or_named_as_lost(tmp_path, extension):
    constraints = Constraints(("A", "B"), least_weights=(1, 2.5))
    tableaux = Tableaux.from_dict(constraints, {"a": {"x": [0, 1], "y": [1, 0]}})
    lost = write(tableaux, path := tmp_path / f"out{extension}")
    assert lost == (() if extension == ".json" else ("the least weights",))
    assert (read(path) == tableaux) == (not lost)


@pytest.mark.parametrize("extension", [".txt", ".csv", ".xlsx"])
def test_parses_with_no_labels_are_not_taken_for_a_row_typed_twice(tmp_path, extension):
    parses = [Candidate("x", [1, 0], 3), Candidate("x", [0, 1]), Candidate("y", [1, 1])]
    tableaux = Tableaux.of(["A", "B"], [Tableau("a", parses)])
    assert write(tableaux, path := tmp_path / f"out{extension}") == ()
    assert read(path) == tableaux


def test_no_label_becomes_a_formula(tmp_path):
    tableaux = Tableaux.of(["=A"], [Tableau("-se", [Candidate(label, [1]) for label in LABELS])])
    write(tableaux, tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for cell in [*sheet["B"], *sheet[1], sheet["A2"]]} == {"s"}
    write(tableaux, tmp_path / "out.csv")
    rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_version_1_of_the_json_stays_readable_and_is_what_is_written(tmp_path):
    sparse = replace(RICH, violations=csr_array(RICH.dense))
    for name, data in {"tableaux-1.json": RICH, "sparse-1.json": sparse}.items():
        assert read(STORED / name) == data
        assert issparse(read(STORED / name).violations) == (data is sparse)
        write(data, tmp_path / name)
        assert json.loads((tmp_path / name).read_bytes()) == json.loads(
            (STORED / name).read_bytes()
        )
    assert read(STORED / "ercs-1.json") == ErcSet(
        Constraints(("Onset", "Dep")), (Erc.parse("WL"),), ("ʔa ~ a",)
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "this has version 2 of the format"),
        ('"frequency"', '"frequncy"', 'unknown key "frequncy" (did you mean "frequency"?)'),
        ("[1, 0]", '[1, "0"]', 'item 2 of "violations" in item 1 of "candidates"'),
        ("[1, 0]", "[1]", 'candidate "a" has 1 violations for 2 constraints'),
        ("[1, 0]", "[1, 0,]", "row 6, column"),
    ],
)
def test_broken_json_is_refused(refusal, old, new, message):
    text = (STORED / "tableaux-1.json").read_text("utf-8")
    assert message in refusal(read, text.replace(old, new))
