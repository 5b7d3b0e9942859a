"""Stochastic OT and Noisy HG beside Praat and OTSoft: ``python -m benchmarks.stochastic``.

A peer's time is the median of its default runs, by its own stopwatch, and its log likelihood is the
best of those runs. Its values are scored by ``predict_stochastic``, with probabilities floored at
10⁻⁶, and with our slip rate where that helps. Real files are found through OTSOLVE_CORPUS.

OTSOLVE_OTSOFT_NOISY names a command that you have built from OTSoft's Rust port. It is run as
``COMMAND JOB FILE SEED``, and prints the seconds that the job took and then the values.
The jobs ``ot`` and ``hg`` are the default runs of the GLA and of Noisy HG. ``ot-sample`` and
``hg-sample`` learn briefly, and then test the grammar on 100,000 trials an input.
"""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

import click
import numpy as np

import otsolve
from benchmarks.timing import OTSOLVE, best, heading, row, run, seconds, timed
from otsolve import Constraints, NoiseVariant, StochasticGrammar, Tableaux
from otsolve.model.arrays import Floats
from otsolve.model.stochastic import MODEL_NAMES, Framework

_PRAAT = """\
random_initializeWithSeedUnsafelyButPredictably ({seed})
pairs = Read from file: "data.PairDistribution"
grammar = Read from file: "data.OTGrammar"
{selection}
stopwatch
{command}
appendInfoLine: stopwatch
selectObject: grammar
for constraint to {size}
    value = Get ranking value: constraint
    appendInfoLine: value
endfor
"""
_LEARN = 'Learn: 2, "Symmetric all", 1, 100000, 0.1, 4, 0.1, "yes", 1'
_SAMPLE = "To output Distributions: 100000, 2"
_FLOOR = 1e-6


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--runs", default=10, show_default=True, help="Of each peer's learner.")
@click.option("--tableaux", "size", default=1000, show_default=True, help="In the large fit.")
@click.option("--seed", default=1, show_default=True)
def main(files: tuple[Path, ...], runs: int, size: int, seed: int) -> None:
    """Time fits to FILES, in OTSoft's format, and the probabilities of the first.

    By default they are Finnish and Hungarian.
    """
    if not files and (corpus := os.environ.get("OTSOLVE_CORPUS")):
        files = tuple(Path(corpus, f"otsoft/{name}.txt") for name in ("finnish", "hungarian"))
    files = files or (Path(__file__).parent.parent / "examples/deletion.txt",)
    heading("Fit", "otsolve", "Log likelihood", "Peer", "Its time", "Its best", "Ratio")
    for path, model in product(files, get_args(Framework)):
        _fits(path, model, range(seed, seed + runs))
    heading("Probabilities", "otsolve", "Error", "Peer", "100,000 samples an input", "Ratio")
    for model in get_args(Framework):
        _probabilities(files[0], model, seed)
    heading(f"{size:,} tableaux × 10 candidates × 30 constraints", "Command", "Peak memory")
    for model in get_args(Framework):
        _large(model, size, seed)


def _fits(path: Path, model: Framework, seeds: range) -> None:
    tableaux = otsolve.read_tableaux(path)
    otsolve.fit_stochastic(tableaux, model)  # loads the modules
    fit, time = timed(otsolve.fit_stochastic, tableaux, model)
    ours = f"{path.stem}, {MODEL_NAMES[model]}", seconds(time), f"{fit.log_likelihood:.1f}"
    start = StochasticGrammar(dict.fromkeys(tableaux.constraints, 100), model, noise=2)
    found: dict[str, list[tuple[float, float]]] = {}
    for seed in seeds:
        for peer, theirs, grammar in _peers(path, start, seed, learn=True):
            score = max(_score(tableaux, replace(grammar, slip=slip)) for slip in {0, fit.slip})
            found.setdefault(peer, []).append((theirs, score))
    for peer, results in found.items():
        theirs, score = float(np.median([t for t, _ in results])), max(s for _, s in results)
        row(*ours, peer, seconds(theirs), f"{score:.1f}", f"{theirs / time:.3g}×")
    if not found:
        row(*ours, "none installed", "", "", "")


def _probabilities(path: Path, model: Framework, seed: int) -> None:
    tableaux = otsolve.read_tableaux(path)
    grammar = otsolve.fit_stochastic(tableaux, model, variant=NoiseVariant()).grammar
    predict = partial(otsolve.predict_stochastic, grammar=grammar)
    time, error = best(predict, tableaux), predict(tableaux).error
    for peer, theirs, _ in _peers(path, grammar, seed, learn=False):
        name, ratio = f"{path.stem}, {MODEL_NAMES[model]}", f"{theirs / time:,.0f}×"
        row(name, seconds(time), f"{error:.0e}", peer, seconds(theirs), ratio)


def _large(model: Framework, size: int, seed: int) -> None:
    random, names = np.random.default_rng(seed), tuple(f"C{c}" for c in range(30))
    tableaux = Tableaux(
        Constraints(names),
        inputs=tuple(f"i{t}" for t in range(size)),
        starts=10 * np.arange(size + 1),
        outputs=tuple(f"o{row}" for row in range(10)) * size,
        violations=random.poisson(1, (10 * size, 30)).astype(np.float64),
        frequencies=np.zeros(10 * size),
    )
    values = random.normal(100, 3, 30) if model == "ot" else random.uniform(0, 4, 30)
    grammar = StochasticGrammar(dict(zip(names, values, strict=True)), model)
    heard = otsolve.simulate_stochastic(tableaux, grammar, n=20, seed=seed).observations
    with TemporaryDirectory() as folder:
        otsolve.write(tableaux.observe(heard), path := Path(folder, "large.csv"))
        printed, time, peak = run([OTSOLVE, "stochastic", "fit", path, "--model", model])
    if not printed.startswith("Log likelihood"):
        raise click.ClickException(f"the large fit failed: {printed[:200]}")
    row(MODEL_NAMES[model], seconds(time), f"{peak:,} MB")


def _peers(
    path: Path, start: StochasticGrammar, seed: int, learn: bool
) -> Iterator[tuple[str, float, StochasticGrammar]]:
    """Each peer that is installed, its time to learn or to sample, and the grammar it ends with."""

    def named(numbers: Floats) -> dict[str, float]:
        return dict(zip(start.values, numbers.tolist(), strict=True))

    if shutil.which("praat"):
        numbers = _praat(otsolve.read_tableaux(path), start, seed, learn)
        yield "Praat", numbers[0], StochasticGrammar(named(numbers[1:]), start.model, noise=2)
    if command := os.environ.get("OTSOLVE_OTSOFT_NOISY"):
        job = start.model if learn else f"{start.model}-sample"
        numbers = _numbers([*shlex.split(command), job, str(path), str(seed)])
        variant = NoiseVariant(clip=start.model == "hg")
        grammar = StochasticGrammar(named(numbers[1:]), start.model, variant=variant)
        yield "OTSoft", numbers[0], grammar


def _praat(tableaux: Tableaux, start: StochasticGrammar, seed: int, learn: bool) -> Floats:
    selection, command = ("plusObject: pairs", _LEARN) if learn else ("", _SAMPLE)
    text = _PRAAT.format(seed=seed, selection=selection, command=command, size=len(start.values))
    with TemporaryDirectory() as folder:
        otsolve.write(tableaux, Path(folder, "data.PairDistribution"))
        otsolve.write_praat_grammar(start, tableaux, Path(folder, "data.OTGrammar"))
        (script := Path(folder, "job.praat")).write_text(text, "utf-8")
        return _numbers(["praat", "--no-pref-files", "--run", str(script)])


def _numbers(command: list[str]) -> Floats:
    return np.array(subprocess.check_output(command, text=True).split(), np.float64)


def _score(tableaux: Tableaux, grammar: StochasticGrammar) -> float:
    forms = otsolve.predict_stochastic(tableaux, grammar).predictions
    return float(sum(form.frequency * np.log(max(form.predicted, _FLOOR)) for form in forms))


if __name__ == "__main__":
    main()
