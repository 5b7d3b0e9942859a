"""Harmonic Grammar as a linear program (Potts, Pater, Jesney, Bhatt and Becker 2010).

A row of ``differences`` is a loser's violations less the winner's. Either non-negative weights
make every row's weighted sum at least 1, or by Farkas's lemma a non-negative mix of the rows has
no positive entry. Whichever the solver claims is checked before it is believed.
"""

from collections.abc import Sequence

import numpy as np

from otsolve.model.arrays import Bools, Floats
from otsolve.model.bits import unpack
from otsolve.model.constraints import Constraints
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.runtime.errors import LimitError

TOLERANCE = 1e-7
_NOISE = 1e-15
_ROWS_A_ROUND = 50


def separate(differences: Floats, least: Sequence[float] = ()) -> Floats | None:
    """The weights of least sum under which every row comes to 1 or more, if there are any.

    ``least`` has a lower bound for each weight. Weights scale up, so it never rules them all out.

    >>> separate(np.array([[1.0, -2.0], [0.0, 1.0]])).tolist()
    [3.0, 1.0]
    """
    found, feasible = decide(differences, least)
    return found if feasible else None


def decide(differences: Floats, least: Sequence[float] = ()) -> tuple[Floats, bool]:
    """Weights and True, or else a multiplier for each row and False.

    Few rows matter, so the program takes them on as the weights so far violate them.
    """
    weights = floor = np.array(least or np.zeros(differences.shape[1]), np.float64)
    taken = np.zeros(len(differences), np.bool_)
    while (short := np.flatnonzero((margins := differences @ weights) < 1 - TOLERANCE)).size:
        fresh = short[~taken[short]]
        if not fresh.size:
            raise too_delicate()
        taken[fresh[np.argsort(margins[fresh], kind="stable")[:_ROWS_A_ROUND]]] = True
        rows = differences[taken]
        if (excess := _least_sum(rows, 1 - rows @ floor)) is None:
            multipliers = np.zeros(len(differences))
            multipliers[taken] = _refutation(rows)
            return multipliers, False
        weights = floor + excess.round(12)
    return weights, True


def a_priori_differences(constraints: Constraints) -> Floats:
    """The a priori rankings as rows: the higher constraint is to be the heavier."""
    ercs, size = a_priori_ercs(constraints), len(constraints)
    return unpack([e.w for e in ercs], size).astype(np.float64) - unpack([e.l for e in ercs], size)


def refutes(mix: Floats, rows: Floats) -> Bools:
    """Whether a mix of rows has no positive entry. Both may have a first axis for several."""
    total, scale = (np.einsum("...r,...rk->...k", mix, some) for some in (rows, np.abs(rows)))
    refuted: Bools = (total <= TOLERANCE * scale).all(axis=-1) & scale.any(axis=-1)
    return refuted


def _refutation(rows: Floats) -> Floats:
    program = np.vstack([-rows.T, np.ones(len(rows))])
    mix = _least_sum(program, np.append(np.zeros(rows.shape[1]), 1))
    if mix is None or not refutes(mix, rows):
        raise too_delicate()
    return mix


def _least_sum(matrix: Floats, bounds: Floats) -> Floats | None:
    """The x ≥ 0 of least sum with ``matrix @ x >= bounds``."""
    from ortools.linear_solver.python import model_builder_helper as lp

    model = lp.ModelBuilderHelper()
    for _ in range(matrix.shape[1]):
        variable = model.add_var()
        model.set_var_lower_bound(variable, 0)
        model.set_var_objective_coefficient(variable, 1)
    for bound in bounds.tolist():
        model.set_constraint_lower_bound(model.add_linear_constraint(), bound)
    rows, columns = np.nonzero(matrix)
    for term in zip(rows.tolist(), columns.tolist(), matrix[rows, columns].tolist(), strict=True):
        model.add_term_to_constraint(*term)
    solver = lp.ModelSolverHelper("glop")
    solver.solve(model)
    if solver.status() != lp.SolveStatus.OPTIMAL:
        return None
    values = solver.variable_values()
    return np.where(values > _NOISE * values.max(), values, 0)


def too_delicate() -> LimitError:
    """The refusal of a problem whose answer cannot be checked."""
    return LimitError(
        "the weights would span more orders of magnitude than floating point can verify "
        "(`otsolve check` ranks exactly)"
    )
