"""The serial footing typology, against the calculator of aphonologist/directionalHSfooting.

Give the folder of that program, which is skipped if there is none. It runs unchanged but for its
two switches, which choose the serial GEN and the traditional constraints. Both are timed as whole
commands, and must find the same derivations.
"""

import json
import sys
from pathlib import Path

import click

from benchmarks.timing import OTSOLVE, heading, row, run, seconds

_PROJECT = Path(__file__).parent.parent / "examples" / "footing.toml"
_SIGNS = {"(ˈσσ)": "Tt", "(σˈσ)": "iI", "(ˈσ)": "F", "σ": "s"}
_SWITCHED = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
source = pathlib.Path(sys.argv[1], "typologizer.py").read_text()
source = source.replace("parallel = True", "parallel = False")
exec(source.replace("traditional = False", "traditional = True"))
"""

_Languages = list[list[list[str]]]
"""For each language and each input, the form after each step."""


def _ours(printed: str) -> _Languages:
    found = json.loads(printed)["languages"]
    text = json.dumps(
        [[d["steps"] for d in each["derivations"]] for each in found], ensure_ascii=False
    )
    for ours, theirs in _SIGNS.items():
        text = text.replace(ours, theirs)
    return sorted(json.loads(text))


def _theirs(printed: str, inputs: int) -> _Languages:
    lines = [line.strip().split(" -> ") for line in printed.splitlines() if " -> " in line]
    steps = [forms[1:-1] or forms[:1] for forms in lines]
    return sorted(steps[start : start + inputs] for start in range(0, len(steps), inputs))


@click.command()
@click.option("--peer", envvar="OTSOLVE_HS_PEER", type=click.Path(exists=True, path_type=Path))
def main(peer: Path | None) -> None:
    """Time the typology of examples/footing.toml."""
    command = [OTSOLVE, "typology", _PROJECT, "--serial", "--json"]
    time, printed = min((time, printed) for printed, time, _ in map(run, [command] * 3))
    languages = _ours(printed)
    heading("Serial footing", "Languages", "Time", "Against otsolve")
    row("otsolve", len(languages), seconds(time), "")
    if peer:
        printed, its_time, _ = run([sys.executable, "-B", "-c", _SWITCHED, peer])
        theirs = _theirs(printed, len(languages[0]))
        row(peer.name, len(theirs), seconds(its_time), f"{its_time / time:.1f}×")
        if theirs != languages:
            raise click.ClickException("the two typologies differ")


if __name__ == "__main__":
    main()
