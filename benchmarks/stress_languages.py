"""Learn each of Tesar and Smolensky's (2000) 124 stress languages from its overt forms alone.

A language counts as learned if, with the default settings, every observed form gets a probability
of 0.9 or more. Run ``python -m benchmarks.stress_languages CORPUS``.
"""

import sys
from collections import defaultdict
from pathlib import Path

from otsolve.formats.files import read_observations, read_tableaux
from otsolve.maxent.fit import fit_maxent
from otsolve.model.observation import Observation
from otsolve.model.results.variation.maxent import MaxentFit
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.parallel import run_all

LEARNED = 0.9


def stress_languages(corpus: Path) -> dict[str, Tableaux]:
    """The tableaux with each language's winners, by the language's number."""
    tableaux = read_tableaux(corpus / "hidden" / "stress-41.csv")
    heard = defaultdict[str, list[Observation]](list)
    for observation in read_observations(corpus / "hidden" / "stress-languages.csv"):
        heard[observation.features["language"]].append(observation)
    return {language: tableaux.observe(forms) for language, forms in heard.items()}


def least_probability(fit: MaxentFit) -> float:
    """The probability of the observed form that a fit does worst on."""
    return min(form.predicted for form in fit.predictions if form.frequency)


def _learn(tableaux: Tableaux) -> tuple[float, bool, tuple[str, ...]]:
    fit = fit_maxent(tableaux)
    return least_probability(fit), fit.converged, fit.optima[0].starts


def main(corpus: Path) -> int:
    """Print the tally, and return an exit status."""
    languages = stress_languages(corpus)
    fits = dict(zip(languages, run_all(_learn, list(languages.values()), "languages"), strict=True))
    missed = [name for name, (least, done, _) in fits.items() if least < LEARNED or not done]
    print(f"learned: {len(fits) - len(missed)} of {len(fits)}", *missed)
    print(f"least probability of an observed form: {min(fit[0] for fit in fits.values()):.4f}")
    for start in "solver", "ones":
        lost = [name for name, (_, _, starts) in fits.items() if start not in starts]
        print(f'"{start}" misses the best optimum in {len(lost)}:', *lost)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
