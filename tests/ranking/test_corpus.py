"""The corpus's ranking and typology figures, through the command line from the original files."""

import json
from itertools import groupby
from math import factorial

import pytest

import otsolve
from tests.ranking.brute_force import columns, failures
from tests.running import otsolve as run
from tests.running import otsolve_json


@pytest.fixture
def having(corpus):
    """The command-line arguments and the figures of each file that has the figure ``key``."""
    expected = json.loads((corpus / "expected.json").read_text())

    def select(key):
        chosen = [
            ([corpus / name, *(["--data", corpus / of["data"]] if "data" in of else [])], of)
            for name, of in expected.items()
            if key in of
        ]
        assert chosen
        return chosen

    return select


@pytest.mark.parametrize("engine", ["sat", "cp-sat"])
def test_consistency(having, engine):
    for file, figures in having("consistent"):
        status = 0 if figures["consistent"] else 1
        answer = otsolve_json("check", *file, "--engine", engine, status=status)
        assert answer["consistent"] == figures["consistent"]


def test_counts(having):
    for file, figures in having("rankings"):
        answer = otsolve_json("count", *file, status=0 if figures["rankings"] else 1)
        assert answer["count"] == str(figures["rankings"])


@pytest.mark.parametrize("engine", ["sat", "cp-sat"])
def test_listed_rankings(having, engine):
    for file, figures in having("rankings"):
        if (expected := figures["rankings"]) < 50_000:
            answer = otsolve_json("rankings", *file, "--engine", engine, status=int(not expected))
            assert answer["complete"]
            assert len(answer["rankings"]) == len(set(map(tuple, answer["rankings"]))) == expected


def test_typologies(having):
    for file, figures in having("languages"):
        counts = [int(x["count"]) for x in otsolve_json("typology", *file)["languages"]]
        assert len(counts) == figures["languages"]
        assert max(counts) == figures["largest_language_rankings"]
        assert min(counts) == figures["smallest_language_rankings"]
        assert sum(counts) == factorial(figures["constraints"])


def test_overt_typologies(having):
    for file, figures in having("overt_languages"):
        languages = otsolve_json("typology", *file, "--overt")["languages"]
        assert len(languages) == figures["overt_languages"]


def test_contenders(having):
    for file, figures in having("contender_profiles"):
        contests = otsolve_json("contenders", *file)["tableaux"]
        assert [contest["profiles"] for contest in contests] == figures["contender_profiles"]


def test_strata(having):
    for file, figures in having("stratum_of_each_constraint"):
        answer = otsolve_json("rank", *file)
        level = {name: n for n, stratum in enumerate(answer["strata"], 1) for name in stratum}
        assert [level[c] for c in answer["constraints"]] == figures["stratum_of_each_constraint"]


@pytest.mark.parametrize(
    ("kind", "key"), [("skeletal", "skeletal_basis"), ("mib", "most_informative_basis")]
)
def test_bases(having, kind, key):
    for file, figures in having(key):
        ercs = otsolve_json("basis", *file, "--kind", kind)["ercs"]
        assert sorted(argument["erc"] for argument in ercs) == sorted(figures[key])


def test_finnish_is_explained_as_variation(corpus):
    done = run("check", corpus / "otsoft/finnish.txt")
    assert done.exit_code == 1
    assert all(word in done.stdout for word in ["kamera", "mixture", "maxent"])


def test_every_stress_language_is_ranked_from_its_overt_forms(corpus):
    system = otsolve.read_tableaux(corpus / "hidden/stress-41.csv")
    observations = otsolve.read_observations(corpus / "hidden/stress-languages.csv")
    languages = [list(some) for _, some in groupby(observations, lambda o: o.features["language"])]
    assert len(languages) == 124
    for language in languages:
        tableaux = system.observe(language)
        assert not failures(tableaux, columns(tableaux, otsolve.check(tableaux).ranking))
