"""A start that is already in the right basin: weights under which the commonest forms win.

The SAT solver picks a parse of each form that one ranking makes optimal, and a linear program finds
weights for those parses (Potts, Pater, Jesney, Bhatt and Becker 2010). If no ranking will do, a
short search among other parses follows.
"""

from dataclasses import replace

import numpy as np

from otsolve.harmonic.weights import hg_weights
from otsolve.model.arrays import Floats
from otsolve.model.constraints import Constraints
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import LimitError
from otsolve.runtime.limits import limited, limits

_MOST_CONSTRAINTS = 100
_MOST_PARSES = 20_000
_MOST_CELLS = 50_000_000
_MOST_STATES = 2000
_MARGIN = 4
"""By how much each winner beats its losers at the start: enough to keep the chosen parses."""


def solver_start(tableaux: Tableaux, frequencies: Floats) -> Floats | None:
    """The weights, unless there are none or the problem is too large for them to be worth it."""
    forms = tableaux.forms
    commonest = np.lexsort((-frequencies, forms.tableau))[forms.starts[:-1]]
    winners = np.zeros(len(forms))
    winners[commonest] = frequencies[commonest] > 0
    parses = np.flatnonzero(winners[forms.of])
    pairs = np.diff(tableaux.starts)[tableaux.tableau_of[parses]].sum()
    width = len(tableaux.constraints)
    if width > _MOST_CONSTRAINTS or len(parses) > _MOST_PARSES or pairs * width > _MOST_CELLS:
        return None
    unranked = Constraints(tableaux.constraints.names)
    try:
        with limited(states=min(_MOST_STATES, limits().states)):
            found = hg_weights(
                replace(tableaux, constraints=unranked, frequencies=winners[forms.of])
            )
    except LimitError:
        return None
    return None if found.weights is None else _MARGIN * np.array(list(found.weights.values()))
