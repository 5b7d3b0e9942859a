"""Parting a text into cells."""

import csv
import io
import random

import pytest

from otsolve.formats.files import read
from otsolve.formats.tables.delimited import parse_delimited


@pytest.mark.parametrize("delimiter", "\t,;")
@pytest.mark.parametrize(
    "label", ["NA", "null", "1", "1.0", "'stad", '"pa.ta', 'pa"ta"', "e", "L", "output", "#a#"]
)
def test_labels_are_kept_as_typed(saved, label, delimiter):
    text = f"|||A|B\n{label}|{label}|1|1|0\n|{label}x||0|1\ninput|{label}||1|1\n"
    tableaux = read(saved(text.replace("|", delimiter)))
    assert tableaux.inputs == (label, "input")
    assert tableaux.outputs == (label, f"{label}x", label)


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_cells_are_those_that_the_standard_library_wrote(quoting):
    generator = random.Random(1)
    for _ in range(100):
        rows = [
            ["x", *("".join(generator.choices('ab1ʔ," \n', k=n % 5)) for n in sizes)]
            for sizes in (generator.sample(range(50), 3) for _ in range(5))
        ]
        csv.writer(out := io.StringIO(), quoting=quoting, lineterminator="\n").writerows(rows)
        grid = parse_delimited(out.getvalue(), "")
        assert [grid.row(n) for n in range(5)] == [[cell.strip() for cell in row] for row in rows]


def test_a_file_of_many_blocks_keeps_its_cells_and_rows(saved):
    size = 30_000
    body = "".join(f"i{n // 3}|ʔo{n}|{n % 3}|{n % 13}|{n % 2 or ''}\n\n" for n in range(size))
    tableaux = read(saved("input|output|frequency|A|B\n" + body))
    assert tableaux.outputs == tuple(f"ʔo{n}" for n in range(size))
    assert tableaux.dense.tolist() == [[n % 13, n % 2] for n in range(size)]
    assert tableaux.rows.tolist() == list(range(2, 2 * size + 1, 2))
