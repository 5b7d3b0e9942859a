"""Known languages of the syllable system, and samples of them."""

import numpy as np

from otsolve import Constraints, Observation, Tableaux, generate_syllables
from otsolve.typologies.evaluation import winners

SYLLABLES = generate_syllables()


def ranked(*top):
    return (*top, *(name for name in SYLLABLES.constraints if name not in top))


DELETING = ranked("Onset", "*Coda", "Dep", "Max")
FAITHFUL = ranked("Max", "Dep", "*C", "Onset")
INSERTING = ranked("Max", "Onset", "*Coda")


def pairs(ranking, tableaux=SYLLABLES):
    """The language of a ranking, by the plain evaluator."""
    won = np.flatnonzero(winners(tableaux, tableaux.constraints.columns(ranking, "ranking")))
    return frozenset((tableaux.inputs[tableaux.tableau_of[c]], tableaux.outputs[c]) for c in won)


def speech(ranking, size, seed=0, tableaux=SYLLABLES, **features):
    random, outputs = np.random.default_rng(seed), {}
    for label, output in sorted(pairs(ranking, tableaux)):
        outputs.setdefault(label, []).append(output)
    inputs = random.choice(tableaux.inputs, size).tolist()
    return [Observation(i, str(random.choice(outputs[i])), 1, features) for i in inputs]


def learned(result, tableaux=SYLLABLES):
    return [pairs(grammar.ranking, tableaux) for grammar in result.grammars]


def random_system(seed, constraints=4, inputs=5, candidates=5):
    """Small tableaux with ties, bounded candidates and forms that have two parses."""
    random, size = np.random.default_rng(seed), inputs * candidates
    return Tableaux(
        Constraints(tuple(f"C{n}" for n in range(constraints))),
        tuple(f"i{n}" for n in range(inputs)),
        np.arange(0, size + 1, candidates),
        tuple(f"o{n}" for n in random.integers(2 * candidates, size=size)),
        random.integers(3, size=(size, constraints)),
        np.zeros(size),
    )
