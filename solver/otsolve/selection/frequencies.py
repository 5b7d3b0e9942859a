"""The frequencies of overt forms, as counts of tokens or as proportions."""

from typing import Literal, TypeVar

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require

Unit = TypeVar("Unit", bound=str)


def totals(tableaux: Tableaux) -> Floats:
    """The total frequency of each tableau."""
    return np.add.reduceat(tableaux.forms.frequencies, tableaux.forms.starts[:-1])


def shares(tableaux: Tableaux) -> Floats:
    """Each form's share of the observations of its input, or 0 if there are none."""
    of_input = totals(tableaux)
    return tableaux.forms.frequencies / np.where(of_input > 0, of_input, 1)[tableaux.forms.tableau]


def are_counts(frequencies: Floats) -> bool:
    """Whether frequencies are whole numbers, and so can be taken for a sample's size."""
    return bool((frequencies == np.rint(frequencies)).all())


def require_observations(frequencies: Floats) -> None:
    """Refuse data in which nothing was observed."""
    if not frequencies.any():
        raise InputError(
            "no output is observed, so there is nothing to fit "
            "(give frequencies in the tableaux, or observations with --data FILE)",
            "frequencies",
        )


def unit_of(
    tableaux: Tableaux, asked: Unit | None, field: str
) -> Unit | Literal["tokens", "inputs"]:
    """What to treat as one independent observation. Proportions have no tokens."""
    require_observations(tableaux.forms.frequencies)
    if are_counts(tableaux.forms.frequencies):
        return asked or "tokens"
    require(asked in (None, "inputs"), field, '"inputs" when the frequencies are not whole counts')
    return "inputs"
