"""Two ERCs among very many constraints cost little memory, whatever the command or the engine."""

import json

import pytest

from tests.ranking.brute_force import ENGINES
from tests.running import otsolve_capped

FAITHFUL = ["--faithfulness", "K0,K2"]


def wide(folder, size):
    rows = [["erc", *(f"K{c}" for c in range(size))], ["a", *"WL".ljust(size, "e")]]
    rows.append(["b", *"eWWL".ljust(size, "e")])
    (path := folder / "wide.csv").write_text("\n".join(map(",".join, rows)))
    return path


@pytest.mark.parametrize(
    "command",
    [
        *(["check", "--engine", engine] for engine in ENGINES),
        *(["rankings", "--limit", 3, "--engine", engine] for engine in ENGINES),
        *(["rank", "--bias", bias, *FAITHFUL] for bias in ("bcd", "lfcd")),
        ["rank"],
        ["basis"],
        ["dominations"],
        ["count"],
        ["sample"],
        ["repair"],
    ],
    ids=lambda command: " ".join(map(str, command)),
)
def test_fifty_thousand_constraints_are_answered(command, tmp_path):
    done = otsolve_capped(*command, wide(tmp_path, 50_000))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


def test_fifty_thousand_constraints_are_compared(tmp_path):
    path = wide(tmp_path, 50_000)
    assert json.loads(otsolve_capped("compare", path, path, "--json").stdout)["equivalent"]


@pytest.mark.parametrize("size", [2000, 50_000])
def test_an_endless_list_of_long_rankings_stops_and_says_so(size, tmp_path):
    done = otsolve_capped("rankings", wide(tmp_path, size))
    assert done.returncode == 3
    assert "incomplete" in done.stdout
