"""How well mixtures of varying dialects are recovered, and how often the wrong kind is chosen.

    python -m benchmarks.dialects

Varying dialects have weights drawn uniformly from 0 to 3, and their speakers are dealt out in
turn. Each speaker is heard on inputs drawn uniformly. A result is judged on new tokens from the
same speakers, by how much less likely it makes them than the true grammars do.
"""

import argparse
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np
from numpy.random import Generator, default_rng

import otsolve
from otsolve import Mixture, Observation, Tableaux
from otsolve.model.arrays import Floats
from otsolve.typologies.evaluation import winners

DELETION = Path(__file__).parents[1] / "examples/deletion.txt"


def maxent_rates(tableaux: Tableaux, weights: Sequence[float] | Floats) -> Floats:
    """The probability of each overt form, by the definition and not by the library."""
    return _rates(tableaux, np.exp(-(tableaux.violations @ np.array(weights))))


def ranked_rates(tableaux: Tableaux, order: list[int], noise: float) -> Floats:
    """The same for a ranking, with slips."""
    forms = tableaux.forms
    won = np.bincount(forms.of, winners(tableaux, order)) > 0
    slips = noise / np.diff(forms.starts)[forms.tableau]
    return (1 - noise) * won / np.bincount(forms.tableau, won)[forms.tableau] + slips


def speech(
    tableaux: Tableaux, speakers: Sequence[Floats], tokens: int, random: Generator
) -> list[Observation]:
    """So many tokens from each speaker, who is given by the rates of the forms."""
    heard = []
    for speaker, rates in enumerate(speakers):
        counts = random.multinomial(tokens, rates / rates.sum())
        for form in np.flatnonzero(counts).tolist():
            bare, noted = tableaux.forms.observation(form), {"speaker": str(speaker)}
            heard.append(Observation(bare.input, bare.output, int(counts[form]), noted))
    return heard


def held_out_loss(mixture: Mixture, speakers: Sequence[Floats], inputs: int) -> float:
    """The log likelihood that a varying mixture loses on a new token, in expectation."""
    rates = np.array([[form.predicted for form in g.predictions] for g in mixture.grammars])
    predicted = np.array([usage.weights for usage in mixture.usage] or [[1.0]]) @ rates
    return float((speakers * np.log(speakers / predicted)).sum(axis=1).mean() / inputs)


def placed(mixture: Mixture, dialects: int) -> bool:
    """Whether the speakers are divided exactly as they were dealt out."""
    own = [int(np.argmax(usage.weights)) for usage in mixture.usage]
    return len(set(own)) == dialects and all(k == own[s % dialects] for s, k in enumerate(own))


def _rates(tableaux: Tableaux, odds: Floats) -> Floats:
    own = tableaux.tableau_of
    return np.bincount(tableaux.forms.of, odds / np.bincount(own, odds)[own]).astype(np.float64)


def _varying(tableaux: Tableaux, trials: int, seed: int) -> Iterator[list[str]]:
    for (people, tokens), size in product([(12, 30), (12, 200), (60, 30)], [1, 2, 4]):
        measures = []
        for trial in range(trials):
            random = default_rng([seed, size, trial])
            weights = random.uniform(0, 3, (size, len(tableaux.constraints)))
            speakers = [maxent_rates(tableaux, weights[s % size]) for s in range(people)]
            heard = speech(tableaux, speakers, tokens, random)
            found = otsolve.learn_mixture(tableaux, heard)
            varies = found.kind == "varying"
            forced = found if varies else otsolve.learn_mixture(tableaux, heard, kind="varying")
            pooled = otsolve.learn_mixture(tableaux, heard, kind="varying", max_grammars=1)
            right = [varies, varies and len(found.grammars) == size, varies and placed(found, size)]
            losses = [held_out_loss(m, speakers, len(tableaux.inputs)) for m in (forced, pooled)]
            measures.append([*right, len(found.grammars) > size and varies, *losses])
        means = np.mean(measures, axis=0)
        shares, lost = [f"{m:.0%}" for m in means[:4]], [f"{m:.3f}" for m in means[4:]]
        yield [f"{people} × {tokens}", str(size), *shares, *lost]


def _categorical(tableaux: Tableaux, trials: int, seed: int) -> Iterator[list[str]]:
    for features, noise in product([[], ["speaker"]], [0, 0.02]):
        kinds, seconds = [], np.zeros(2)
        for size, pairs, trial in product(range(1, 6), [2, 10, 30, 100], range(trials)):
            random = default_rng([seed, size, trial])
            orders = [random.permutation(len(tableaux.constraints)).tolist() for _ in range(size)]
            speakers = [ranked_rates(tableaux, order, noise) for order in orders]
            heard, start = speech(tableaux, speakers, pairs, random), process_time()
            kinds.append(otsolve.learn_mixture(tableaux, heard, features=features).kind)
            middle = process_time()
            otsolve.learn_mixture(tableaux, heard, features=features, kind="categorical")
            seconds += middle - start, process_time() - middle
        wrong = f"{kinds.count('varying')} of {len(kinds):,}"
        yield ["yes" if features else "no", f"{noise:.0%}", wrong, f"{seconds[0] / seconds[1]:.2f}"]


def main() -> None:
    """Print the tables of the study of varying dialects."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--seed", type=int, default=2028)
    options = parser.parse_args()
    systems = {
        "Deletion": otsolve.read_tableaux(DELETION),
        "Syllables": otsolve.generate_syllables(),
    }
    headers = {
        _varying: "Speakers × tokens | Dialects | Varying | Number right | All placed | Too many"
        " | Loss | Loss of one grammar",
        _categorical: "Speakers | Slips | Taken for varying | Time over that of rankings alone",
    }
    for rows, header in headers.items():
        print(f"\n| System | {header} |\n|{'---|' * (header.count('|') + 2)}")
        for name, tableaux in systems.items():
            for row in rows(tableaux, options.trials, options.seed):
                print(f"| {name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
