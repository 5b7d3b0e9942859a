"""Reading bytes, and decoding them."""

import random

import pytest

from otsolve.formats.files import read
from otsolve.formats.text import decode
from tests.running import otsolve


def test_tiny_and_noisy_texts_decode_rightly():
    generator = random.Random(0)
    for _ in range(200):
        ipa = "".join(generator.choices("☞*!\tʔəˈŋ∅é’<>a", k=generator.randint(1, 6))) + "."
        for encoding in "utf-8", "utf-8-sig", "utf-16":
            assert decode(ipa.encode(encoding), "") == ipa
        western = generator.choice(["", "a\t"]) + generator.choice("éñÉß’“–µ°ö") + "\t1"
        assert decode(western.encode("cp1252"), "") == western


def test_standard_input_is_a_file():
    done = otsolve("convert", "-", "--to", "csv", input="\t\t\tA\na\tb\t1\t2\n")
    assert done.stdout.split() == ["input,output,frequency,A", "a,b,1,2"]


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        read(tmp_path / "absent.txt")
    with pytest.raises(ValueError, match="is a folder"):
        read(tmp_path)
