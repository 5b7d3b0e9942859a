"""MaxEnt with crossed random effects beside lme4, on two-candidate data.

    python -m benchmarks.random_effects [SEED]

lme4 is run if ``Rscript`` is on the PATH and has it. Only its call of ``glmer`` is timed.
"""

import shutil
import subprocess
import sys
from math import inf

import numpy as np
from scipy.special import expit
from scipy.stats import binom

import otsolve
from benchmarks.timing import heading, row, seconds, timed
from otsolve import MaxentFit, Observation, Prior, Tableaux

SIZES = (20, 50, 1000), (50, 1000, 10_000), (100, 5000, 50_000)
"""Speakers, lexemes, and pairs of them that were heard."""
RANDOM = {"speaker": ["Base", "Context"], "input": ["Base"]}

_GLMER = """
suppressMessages(library(lme4))
heard <- read.csv(file("stdin"))
model <- cbind(kept, lost) ~ context + (1 + context || speaker) + (1 | lexeme)
time <- system.time(fit <- glmer(model, heard, binomial))[["elapsed"]]
spreads <- getME(fit, "theta")
cat(format(c(time, logLik(fit), fixef(fit), sqrt(diag(vcov(fit))), sort(spreads)), digits = 12))
"""


def deletion(speakers: int, lexemes: int, pairs: int, seed: int) -> np.ndarray:
    """Rows of speaker, lexeme, context, and times kept and lost, out of four."""
    random = np.random.RandomState(seed)  # its stream is the same in every version of NumPy
    speaker, lexeme = random.randint(speakers, size=pairs), random.randint(lexemes, size=pairs)
    base = 0.5 + random.normal(0, 0.8, speakers)[speaker] + random.normal(0, 1.2, lexemes)[lexeme]
    slope = -1 + random.normal(0, 0.4, speakers)[speaker]
    kept = random.binomial(4, expit(base + slope * (lexeme % 3)))
    return np.column_stack([speaker, lexeme, lexeme % 3, kept, 4 - kept])


def as_data(table: np.ndarray) -> tuple[Tableaux, list[Observation]]:
    """A tableau for each lexeme, and the observations."""
    rows = table.tolist()
    listed = {str(word): {"kept": [0, 0], "lost": [1, context]} for _, word, context, *_ in rows}
    return Tableaux.from_dict(["Base", "Context"], listed), [
        Observation(str(word), output, count, {"speaker": str(speaker)})
        for speaker, word, _, *counts in rows
        for output, count in zip(("kept", "lost"), counts, strict=True)
    ]


def ours(tableaux: Tableaux, heard: list[Observation]) -> MaxentFit:
    """The fit that has no prior or bound, as lme4 has none."""
    return otsolve.fit_maxent(tableaux, Prior(inf, lower=-inf), random=RANDOM, observations=heard)


def glmer(table: np.ndarray) -> list[float] | None:
    """Its time, log likelihood, weights, their errors, and the standard deviations, least first."""
    if not shutil.which("Rscript"):
        return None
    lines = ["speaker,lexeme,context,kept,lost", *(",".join(map(str, r)) for r in table.tolist())]
    command = ["Rscript", "-e", _GLMER]
    done = subprocess.run(
        command, input="\n".join(lines), capture_output=True, text=True, check=False
    )
    if done.returncode:
        return None
    time, log_likelihood, *rest = map(float, done.stdout.split())
    # lme4 counts the orders in which a row's tokens could have come.
    orders = binom.logpmf(table[:, 3], 4, 0.5).sum() + 4 * len(table) * np.log(2)
    return [time, log_likelihood - orders, *rest]


def main(seed: int = 0) -> None:
    """Print the times, and the greatest difference in a weight, error or standard deviation."""
    heading(
        "Speakers × lexemes, pairs",
        "otsolve",
        "lme4",
        "Ratio",
        "Our gain in log likelihood",
        "Difference",
    )
    for size in SIZES:
        table = deletion(*size, seed)
        fit, time = timed(ours, *as_data(table))
        name = "{:,} × {:,}, {:,}".format(*size)
        if (theirs := glmer(table)) is None:
            row(name, seconds(time), "absent", "", "", "")
            continue
        errors = [estimate.standard_error for estimate in fit.estimates]
        spreads = sorted(effect.standard_deviation for effect in fit.random_effects)
        gap = np.abs(np.subtract([*fit.weights.values(), *errors, *spreads], theirs[2:])).max()
        gain, ratio = fit.log_likelihood - theirs[1], theirs[0] / time
        row(name, seconds(time), seconds(theirs[0]), f"{ratio:.3g}×", f"{gain:.1e}", f"{gap:.1e}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
