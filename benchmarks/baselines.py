"""The plain programs that otsolve is compared with, where no peer does the job faster."""

import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from otsolve import Tableaux


def scipy_objective(tableaux: Tableaux, sigma2: float, tolerance: float) -> float:
    """The MaxEnt optimum by L-BFGS-B with a vectorised analytic gradient; no hidden structure."""
    violations, starts, own = tableaux.dense, tableaux.starts[:-1], tableaux.tableau_of
    totals = np.add.reduceat(tableaux.frequencies, starts)
    observed = tableaux.frequencies @ violations

    def objective(weights: np.ndarray) -> tuple[float, np.ndarray]:
        harmony = -(violations @ weights)
        most = np.maximum.reduceat(harmony, starts)
        scores = np.exp(harmony - most[own])
        sums = np.add.reduceat(scores, starts)
        value = (
            observed @ weights + totals @ (most + np.log(sums)) + weights @ weights / (2 * sigma2)
        )
        return value, observed - (scores * (totals / sums)[own]) @ violations + weights / sigma2

    size = violations.shape[1]
    bounds, options = [(0, None)] * size, {"ftol": tolerance}
    found = minimize(
        objective, np.ones(size), jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return float(found.fun)


def csv_loop(path: Path) -> list[tuple[str, str, list[float]]]:
    """The rows of a CSV file of tableaux, with each number converted."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = csv.reader(file)
        next(rows)
        return [(row[0], row[1], [float(cell or 0) for cell in row[2:]]) for row in rows]
