"""A damaged file gives a result or an explanation, and never any other exception."""

import io
import random
import zipfile
from functools import partial
from pathlib import Path

import pytest

from otsolve.formats.files import read, read_a_priori, read_observations, read_priors
from otsolve.formats.writing import serialise
from otsolve.model.constraints import Constraints
from otsolve.runtime.errors import OtsolveError
from tests.running import EXAMPLES

TRIALS = 300
PIECES = [
    *(bytes([byte]) for byte in b"\t\t\n\n\r,; \"'!*-.019WLe#[]{}:\0\x1e\xe9\xff"),
    *map(str.encode, ["☞", "1e999", "99999999999", "input", "hidden", ">>", r" \-> ", "null"]),
]
CV = read(EXAMPLES / "cv.txt")
A_PRIORI = partial(read_a_priori, constraints=Constraints(("Max", "Dep")))
SAMPLES = {
    **{target: (read, serialise(CV, target)[0]) for target in ("otsoft", "csv", "praat", "json")},
    "sparse": (read, (Path(__file__).parent / "stored/sparse-1.json").read_bytes()),
    "nested": (read, b"UR,SR,p,HR,A,B\n,,,,M,M\na\n,x,1\n,,,(x),1,0\n,,,[x],0,1\n"),
    "ercs": (read, b"\tA\tB\nx\tW\tL\ny\te\tW\n"),
    "packed": (read, b"WLe\neWL\n"),
    "pairs": (read_observations, serialise(CV, "pairs")[0]),
    "observations": (read_observations, b"input,output,count,age\na,x,1,30\nb,y,2,\n"),
    "priors": (read_priors, b"name,mu,sigma\nMax,0,1\nDep,1,2\n"),
    "matrix": (A_PRIORI, b"\tMax\tDep\nMax\t\t1\nDep\n"),
    "chains": (A_PRIORI, b"# one\nMax >> Dep\n"),
}


def mutated(data, generator):
    for _ in range(generator.randint(1, 4)):
        start = generator.randint(0, len(data))
        stop = start + generator.choice([0, 0, 1, 1, 3, 10, len(data)])
        data = data[:start] + generator.choice([b"", data[start:stop] * 2, *PIECES]) + data[stop:]
    return data


def outcomes(reader, paths):
    seen = set()
    for path in paths:
        try:
            reader(path)
            seen.add("read")
        except OtsolveError:
            seen.add("refused")
    return seen


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("sample", SAMPLES)
def test_damaged_text(saved, sample):
    (reader, data), generator = SAMPLES[sample], random.Random(sample)
    paths = (saved(mutated(data, generator)) for _ in range(TRIALS))
    assert outcomes(reader, paths) == {"read", "refused"}


def test_damaged_workbooks(saved):
    data, generator = serialise(CV, "xlsx")[0], random.Random(0)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}

    def damaged_within():
        victim = generator.choice([*parts, *["xl/worksheets/sheet1.xml"] * len(parts)])
        with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
            for name, part in parts.items():
                archive.writestr(name, mutated(part, generator) if name == victim else part)
        return out.getvalue()

    paths = (saved(damaged_within() if n % 3 else mutated(data, generator)) for n in range(TRIALS))
    assert outcomes(read, paths) == {"read", "refused"}
