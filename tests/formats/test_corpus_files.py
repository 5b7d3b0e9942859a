"""Files by the field's own users and tools are read with no flag, and survive conversion."""

import json

import pytest

from otsolve.formats.files import read, read_a_priori, read_observations, read_priors, write
from otsolve.model.constraints import Domination
from otsolve.model.tableaux import Tableaux


def test_every_file_has_its_expected_size_and_survives_conversion(corpus, tmp_path):
    for name, expected in json.loads((corpus / "expected.json").read_bytes()).items():
        data = read(corpus / name)
        sizes = {"constraints": len(data.constraints), "ercs": len(data), "tableaux": len(data)}
        if isinstance(data, Tableaux):
            sizes["candidates"] = len(data.outputs)
        assert all(expected.get(key, size) == size for key, size in sizes.items()), name
        for path in tmp_path / "out.json", tmp_path / "out.csv":
            assert write(data, path) in ((), ("the abbreviations",)), name
        assert read(tmp_path / "out.json") == data, name


def test_two_programs_files_of_one_system_agree(corpus):
    assert read(corpus / "otworkplace/kinyambo.xlsx") == read(corpus / "spot/kinyambo.txt")


def test_a_ranking_report_is_a_comparative_tableau(corpus):
    ercs = read(corpus / "otworkplace/kinyambo.xlsx", sheet="Kinyambo.L1")
    assert [str(erc) for erc in ercs][:2] == ["WeeL", "eWLL"]
    assert set(ercs.constraints) == set(read(corpus / "spot/kinyambo.txt").constraints)


@pytest.mark.parametrize(
    ("tableaux", "data", "total"),
    [
        ("praat/assimilation.OTGrammar", "praat/assimilation-long.PairDistribution", 200),
        ("praat/assimilation.OTGrammar", "praat/assimilation-short.PairDistribution", 200),
        ("praat/pater.OTGrammar", "praat/pater.PairDistribution", 4),
        ("praat/stress.OTGrammar", "praat/stress-1.PairDistribution", 62),
        ("hidden/stress-41.csv", "hidden/stress-languages.csv", 124 * 62),
    ],
)
def test_observations_match_their_tableaux(corpus, tableaux, data, total):
    observed = read(corpus / tableaux).observe(read_observations(corpus / data))
    assert observed.frequencies.sum() == total


def test_priors_and_a_priori_rankings(corpus):
    prior = read_priors(corpus / "csv/priors.csv")
    assert prior == read_priors(corpus / "otsoft/priors.txt", spread="sigma")
    assert prior.sigma2_of == {"Constraint1": 100, "Constraint2": 100}
    constraints = read(corpus / "otsoft/tiny.txt").constraints
    dominations = read_a_priori(corpus / "otsoft/tiny-apriori.txt", constraints)
    assert dominations == (Domination("*No Onset", "Max(t)"),)
