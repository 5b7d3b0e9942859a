"""The probabilities of candidates, and what follows from them for overt forms and their parses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.results.columns import Columns
from otsolve.model.results.variation.selection import Posterior, Prediction
from otsolve.model.tableaux import Tableaux
from otsolve.selection.frequencies import multinomial, shares


@dataclass(frozen=True, eq=False)
class Distribution:
    """The log probability of each candidate in its tableau, which is −inf if it never wins."""

    tableaux: Tableaux
    of_candidates: Floats

    @cached_property
    def of_forms(self) -> Floats:
        """The log probability of each overt form, which has the sum over its parses."""
        forms = self.tableaux.forms
        if len(forms) == len(self.of_candidates):
            return self.of_candidates
        best, odds = self._against_best_parse
        with np.errstate(divide="ignore"):
            return np.minimum(best + np.log(np.bincount(forms.of, odds)), 0)

    def log_likelihood(self, frequencies: Floats) -> float:
        """The log likelihood of a frequency for each form."""
        observed = np.flatnonzero(frequencies)
        return float(frequencies[observed] @ self.of_forms[observed])

    def predictions(self) -> Sequence[Prediction]:
        """Each overt form's observed and predicted share of its input."""
        tableaux, forms = self.tableaux, self.tableaux.forms
        return Columns(
            Prediction,
            (tableaux.inputs, forms.tableau),
            (tableaux.outputs, forms.first),
            shares(tableaux),
            np.exp(self.of_forms),
            forms.frequencies,
        )

    def parses(self, observed_only: bool = False) -> Sequence[Posterior]:
        """The probability of each parse given its form, for possible forms that have several."""
        tableaux, forms = self.tableaux, self.tableaux.forms
        if len(forms) == len(self.of_candidates):
            return ()
        _, odds = self._against_best_parse
        totals = np.bincount(forms.of, odds)
        wanted = (np.bincount(forms.of) > 1) & (totals > 0)
        if observed_only:
            wanted &= forms.frequencies > 0
        candidates = np.flatnonzero(wanted[forms.of])
        candidates = candidates[forms.of[candidates].argsort(kind="stable")]
        zeros = np.zeros_like(candidates)
        return Columns(
            Posterior,
            (tableaux.inputs, tableaux.tableau_of[candidates]),
            (tableaux.outputs, candidates),
            (tableaux.hidden, candidates) if tableaux.hidden else ([""], zeros),
            candidates,
            tableaux.rows[candidates] if tableaux.rows.size else zeros,
            odds[candidates] / totals[forms.of[candidates]],
        )

    def draw(self, sizes: Floats, random: "np.random.Generator") -> Tableaux:
        """The same tableaux, with counts that add up to ``sizes``."""
        # Rounded, so that the last bits, which vary with the BLAS, cannot change a draw.
        odds = np.exp(self.of_forms).round(12)
        starts, drawn = self.tableaux.forms.starts, np.zeros(len(odds))
        widths = np.diff(starts)
        for width in np.unique(widths):
            alike = widths == width
            rows = starts[:-1][alike, None] + np.arange(width)
            drawn[rows] = multinomial(sizes[alike], odds[rows], random)
        return self.tableaux.with_frequencies(drawn)

    @cached_property
    def _against_best_parse(self) -> tuple[Floats, Floats]:
        """The log probability of each form's best parse, and each candidate's odds against that."""
        forms = self.tableaux.forms
        best = np.full(len(forms), np.finfo(float).min)
        np.maximum.at(best, forms.of, self.of_candidates)
        return best, np.exp(self.of_candidates - best[forms.of])
