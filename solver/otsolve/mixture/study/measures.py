"""How far some hypotheses are from the targets: (17) and (18) of Bane et al. (2011)."""

from collections.abc import Sequence

import numpy as np

from otsolve.mixture.fitting.parse_table import OtGrammar, ParseTable
from otsolve.model.arrays import Bools, distinct_rows


def outputs(table: ParseTable, grammars: Sequence[OtGrammar]) -> Bools:
    """Grammars by overt forms: whether the grammar has the form."""
    return np.array([table.chances(grammar) > 0 for grammar in grammars])


def generation_error(table: ParseTable, targets: Bools, hypotheses: Bools) -> float:
    """The share of inputs with an output that only the targets, or only the hypotheses, have."""
    return float(_by_input(table, targets.any(axis=0) != hypotheses.any(axis=0)).mean())


def displacement(table: ParseTable, targets: Bools, hypotheses: Bools) -> float:
    """The total distance from each agreement vector of the larger set to the smaller's nearest.

    The vectors of two sets have no coordinates in common, so each is sorted, highest agreement
    first, and the shorter are padded with zeros: nothing agrees with a language that is not there.
    Between sets of one size, it is the mean of the two directions. A language counts once.
    """
    sets = [languages[distinct_rows(languages)[0]] for languages in (targets, hypotheses)]
    size, vectors = max(map(len, sets)), []
    for languages in sets:
        agreement = 1 - _by_input(table, languages[:, None] != languages).mean(axis=2)
        vectors.append(np.pad(-np.sort(-agreement), ((0, 0), (0, size - len(languages)))))
    distances = np.linalg.norm(vectors[0][:, None] - vectors[1], axis=2)
    totals = [distances.min(axis=1 - a).sum() for a in (0, 1) if distances.shape[a] == size]
    return float(np.mean(totals))


def _by_input(table: ParseTable, differs: Bools) -> Bools:
    return np.logical_or.reduceat(differs, table.forms.starts[:-1], axis=-1)
