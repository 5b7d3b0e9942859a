"""The Gradual Learning Algorithm beside Praat's: ``python -m benchmarks.online``.

Both make the same runs, of Praat's standard schedule: 100,000 trials at each of four plasticities.
Praat is timed by its own stopwatch, around the learning alone. Our time also covers the learning
curves and the likelihood of every run. The last column is the least p of the Kolmogorov–Smirnov
tests on each constraint's final values, times the number of constraints: a small one, such as
0.01, would show that the two differ. Real files are found through OTSOLVE_CORPUS.
"""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import click
import numpy as np
from scipy.stats import ks_2samp

import otsolve
from benchmarks.timing import heading, row, seconds
from otsolve.model.arrays import Floats
from otsolve.model.results.variation.online import UpdateRule

_RULES: dict[UpdateRule, str] = {"boersma": "Symmetric all", "weighted": "Weighted uncancelled"}
_SCRIPT = """\
random_initializeWithSeedUnsafelyButPredictably ({seed})
pairs = Read from file: "data.PairDistribution"
for run to {runs}
    grammar = Read from file: "data.OTGrammar"
    plusObject: pairs
    stopwatch
    Learn: 2, "{rule}", 1, 100000, 0.1, 4, 0.1, "yes", 1
    appendInfoLine: stopwatch
    selectObject: grammar
    for constraint to {size}
        value = Get ranking value: constraint
        appendInfoLine: value
    endfor
    Remove
endfor
"""


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=100, show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(files: tuple[Path, ...], runs: int, seed: int) -> None:
    """Time the learners on FILES: by default the example of deletion, and Finnish."""
    if not files:
        corpus = os.environ.get("OTSOLVE_CORPUS")
        files = (Path(__file__).parent.parent / "examples/deletion.txt",)
        files += (Path(corpus, "otsoft/finnish.txt"),) if corpus else ()
    heading("Data", "Rule", "Runs", "otsolve", "Praat", "Ratio", "Agreement")
    for path in files:
        tableaux = otsolve.read_tableaux(path)
        otsolve.learn_online(tableaux, trials=[1], runs=1)  # loads the modules
        for rule, in_praat in _RULES.items():
            began = perf_counter()
            learned = otsolve.learn_online(tableaux, rule=rule, runs=runs, seed=seed)
            time, beside = perf_counter() - began, ["not installed", "", ""]
            if shutil.which("praat"):
                theirs, values = _praat(tableaux, in_praat, runs, seed)
                ours = np.array([list(run.values.values()) for run in learned.runs])
                p = min(ks_2samp(ours, values).pvalue.min() * values.shape[1], 1)
                beside = [seconds(theirs), f"{theirs / time:.1f}×", f"{p:.2g}"]
            row(path.name, rule, runs, seconds(time), *beside)


def _praat(tableaux: otsolve.Tableaux, rule: str, runs: int, seed: int) -> tuple[float, Floats]:
    """Praat's time, and runs by constraints: its final values."""
    with TemporaryDirectory() as folder:
        for kind in "OTGrammar", "PairDistribution":
            otsolve.write(tableaux, Path(folder, f"data.{kind}"))
        text = _SCRIPT.format(seed=seed, runs=runs, rule=rule, size=len(tableaux.constraints))
        (script := Path(folder, "learn.praat")).write_text(text, "utf-8")
        printed = subprocess.check_output(["praat", "--no-pref-files", "--run", script], text=True)
    numbers = np.array(printed.split(), float).reshape(runs, -1)
    return float(numbers[:, 0].sum()), numbers[:, 1:]


if __name__ == "__main__":
    main()
