import json
from dataclasses import replace

import numpy as np
import pytest

from otsolve import InputError, Tableaux, running_on
from otsolve.mixture.fitting.parse_table import ParseTable
from otsolve.mixture.study.measures import displacement, generation_error
from otsolve.mixture.study.simulation import run_trials, simulate
from otsolve.model.results.simulation import Study
from tests.mixture.dialects import SYLLABLES
from tests.running import EXAMPLES, otsolve, otsolve_json

SMALL = ["simulate", EXAMPLES / "syllables.txt", "--languages", "1-2", "--pairs", 4, "--trials", 3]


@pytest.fixture(autouse=True)
def _in_a_scratch_folder_on_one_core(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with running_on(1):
        yield


def test_the_measures_on_a_worked_example():
    table = ParseTable(Tableaux.from_dict("AB", {i: {"a": [0, 1], "b": [1, 0]} for i in "wxyz"}))

    def languages(*words):
        return np.array([[said == output for said in word for output in "ab"] for word in words])

    targets = languages("aaaa", "aabb")
    assert generation_error(table, targets, languages("aaab", "aaba")) == 0
    assert generation_error(table, targets, languages("baab")) == 3 / 4
    assert displacement(table, targets, targets[[1, 0, 1]]) == 0
    # Each of (1, ½) and (1, ½) lies ½ from (1, 0).
    assert displacement(table, targets, languages("aaaa")) == 1
    assert displacement(table, targets, languages("aaaa", "aaab")) == 1 / 2


def test_likelihood_cuts_the_papers_error_tenfold():
    study = Study(languages=(3,), pairs=(30,), trials=12, speakers="without")
    likelihood, betweenness = simulate(SYLLABLES, study).cells
    assert likelihood.error.mean <= min(0.02, betweenness.error.mean / 10)
    assert likelihood.grammars.mean == pytest.approx(likelihood.distinct, abs=0.2)
    assert betweenness.error.low < betweenness.error.mean < betweenness.error.high


def test_a_trial_is_the_same_in_any_study_that_has_it():
    study = Study(languages=(1, 3), pairs=(3, 6), trials=2, noise=0.1)
    trials = list(run_trials(SYLLABLES, study))
    assert list(run_trials(SYLLABLES, study, start=25)) == trials[25:]
    part = replace(study, languages=(3,), pairs=(6,), speakers="with", methods=("betweenness",))
    assert set(run_trials(SYLLABLES, part)) < set(trials)
    assert not set(run_trials(SYLLABLES, replace(part, seed=1))) & set(trials)


def test_a_study_resumes_from_a_torn_checkpoint(tmp_path):
    whole, path = otsolve_json(*SMALL), tmp_path / "trials.jsonl"
    assert not list(tmp_path.iterdir())
    otsolve_json(*SMALL, "--checkpoint", path)
    path.write_bytes(path.read_bytes()[:1000])
    resumed = otsolve(*SMALL, "--checkpoint", path, "--json")
    assert "has 5 of the 24 trials" in resumed.stderr
    assert json.loads(resumed.stdout) == whole
    assert "has 24 of the 32 trials" in otsolve(*SMALL, "--checkpoint", path, "--trials", 4).stderr


def test_a_checkpoint_of_something_else_is_left_alone(tmp_path):
    otsolve_json(*SMALL, "--checkpoint", path := tmp_path / "trials.jsonl")
    before = path.read_bytes()
    refused = otsolve(*SMALL, "--checkpoint", path, "--seed", 1)
    assert (refused.exit_code, path.read_bytes()) == (2, before)
    assert "not a checkpoint of the same study" in refused.stderr


def test_the_table_and_the_plots_are_written(tmp_path):
    for name in "study.csv", "study.svg":
        assert otsolve(*SMALL, "-o", name, "--checkpoint", "trials.jsonl").exit_code == 0
    assert len((tmp_path / "study.csv").read_text().splitlines()) == 1 + 8
    assert "Over/under-generation" in (tmp_path / "study.svg").read_text()


def test_a_cluster_gives_the_same_results(monkeypatch):
    distributed = pytest.importorskip("distributed")
    # Dask finds its own address by aiming a socket at another host, unless it is told the answer.
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    http = {"scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"}}
    with distributed.LocalCluster(n_workers=2, processes=False, **loopback, **http) as cluster:
        there = otsolve_json(*SMALL, "--scheduler", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks > 0
    assert there == otsolve_json(*SMALL)


@pytest.mark.parametrize(
    "settings",
    [
        {"languages": (0,)},
        {"pairs": ()},
        {"trials": 0},
        {"methods": ("guess",)},
        {"noise": float("nan")},
        {"weights": (1, -1)},
        {"weights": (1, 2), "languages": (3,)},
    ],
)
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=f"{next(iter(settings))} must be"):
        Study(**settings)


@pytest.mark.parametrize("option", [{"weighted": True}, {"min_cluster": 2}])
def test_an_option_of_a_method_that_is_not_run_is_refused(option):
    with pytest.raises(InputError, match="likelihood method has no use"):
        run_trials(SYLLABLES, Study(methods=("likelihood",), **option))


def test_a_study_finds_the_contenders_once(monkeypatch):
    tables, prepare = [], ParseTable.__init__
    monkeypatch.setattr(ParseTable, "__init__", lambda *given: tables.append(prepare(*given)))
    simulate(SYLLABLES, Study(languages=(2,), pairs=(4,), trials=2))
    assert len(tables) == 1
