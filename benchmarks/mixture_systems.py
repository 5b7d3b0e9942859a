"""A system whose typology is too large to list, and a sample of a mixture over it.

    python -m benchmarks.mixture_systems large.txt --sample large.csv

Each candidate violates each constraint up to three times, independently. With a thousand inputs,
nearly every ranking of the thirty constraints has a language of its own.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from otsolve import Constraints, Observation, Tableaux, write
from otsolve.typologies.evaluation import winners


def large_system(
    constraints: int = 30, inputs: int = 1000, candidates: int = 10, seed: int = 0
) -> Tableaux:
    """Random tableaux, with about one cell in four violated."""
    size = inputs * candidates
    return Tableaux(
        Constraints(tuple(f"C{column + 1}" for column in range(constraints))),
        inputs=tuple(f"i{number + 1}" for number in range(inputs)),
        starts=np.arange(0, size + 1, candidates),
        outputs=tuple(f"o{number + 1}" for number in range(candidates)) * inputs,
        violations=np.random.default_rng(seed).binomial(3, 0.1, (size, constraints)).astype(float),
        frequencies=np.zeros(size),
    )


def mixed_sample(
    tableaux: Tableaux,
    size: int = 100_000,
    weights: Sequence[float] = (0.4, 0.3, 0.15, 0.1, 0.05),
    noise: float = 0.02,
    seed: int = 0,
) -> tuple[list[list[int]], list[Observation]]:
    """The columns of a random ranking for each weight, and single observations of their mixture."""
    random, own = np.random.default_rng([seed, 1]), tableaux.tableau_of
    orders = [random.permutation(len(tableaux.constraints)).tolist() for _ in weights]
    chances = noise / np.bincount(own)[own]
    for order, weight in zip(orders, weights, strict=True):
        won = winners(tableaux, order)
        chances += (1 - noise) * weight * won / np.bincount(own, won)[own]
    drawn = random.choice(len(own), size, p=chances / chances.sum()).tolist()
    return orders, [Observation(tableaux.inputs[own[c]], tableaux.outputs[c]) for c in drawn]


def main() -> None:
    """Write the system and, if asked, a sample."""
    parser = argparse.ArgumentParser(description=main.__doc__)
    parser.add_argument("tableaux", type=Path)
    parser.add_argument("--sample", type=Path)
    paths, tableaux = parser.parse_args(), large_system()
    write(tableaux, paths.tableaux)
    if paths.sample:
        rows = [(heard.input, heard.output) for heard in mixed_sample(tableaux)[1]]
        with paths.sample.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("input", "output"), *rows])


if __name__ == "__main__":
    main()
