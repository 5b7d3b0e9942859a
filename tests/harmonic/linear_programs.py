import numpy as np
from scipy.optimize import linprog


def weights_exist(tableaux, winners):
    """By SciPy's HiGHS, where the product uses GLOP."""
    violations, names = tableaux.violations, tableaux.constraints.names
    rows = [
        violations[c] - violations[w]
        for w in winners
        for c in tableaux.spans[tableaux.tableau_of[w]]
    ]
    unit = dict(zip(names, np.eye(len(names)), strict=True))
    rows += [unit[d.higher] - unit[d.lower] for d in tableaux.constraints.a_priori]
    rows = np.array([row for row in rows if row.any()])
    return not len(rows) or linprog(np.ones(len(names)), -rows, -np.ones(len(rows))).success
