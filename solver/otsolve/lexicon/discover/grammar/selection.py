"""Choosing constraints, one at a time, while each saves more bits than it takes to state.

This is the induction of Della Pietra, Della Pietra and Lafferty (1997). The slope of the likelihood
suggests constraints. Each is tried with the other weights held, and the best few with all of them
free. Constraints that later ones have made idle are dropped.
"""

from collections.abc import Callable, Iterator, Sequence
from math import log
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from otsolve.lexicon.discover.grammar.rivals import Rivals
from otsolve.lexicon.discover.grammar.templates import Constraint, Template
from otsolve.maxent.optimize.newton import minimise
from otsolve.maxent.optimize.penalty import Penalty
from otsolve.maxent.optimize.protocol import Likelihood, Loss
from otsolve.model.arrays import Floats, Ints
from otsolve.model.constraints import Constraints
from otsolve.model.prior import Prior

PRIOR = Prior(sigma2=400)
"""On the weights. It lets a pattern that is seen twice be nearly categorical."""

_NATS_A_BIT = log(2) / 2.0
"""A word counts twice, since a table is printed to show patterns that hold without exception."""

_BITS_A_SLOPE = 10.0
"""About what a constraint saves for each wrong candidate, in expectation, that it tells against."""

_TRIAL_WEIGHTS = 1.0, 3.0, 9.0
_SUGGESTED, _REFITTED, _TOLERANCE, _STEPS = 8, 5, 0.01, 40


class Weighted(NamedTuple):
    """Constraints with their weights, and the nats that they and the words take together."""

    constraints: tuple[Constraint, ...]
    weights: Floats
    nats: float = np.inf


class _Contest(Likelihood):
    """The likelihood of words, given each rival's violations less those of its word."""

    convex = True

    def __init__(self, excess: Floats, words: Ints, size: int) -> None:
        self._excess, self._words, self._size = excess, words, size
        self.observations, self.scales = size, np.ones(excess.shape[1])

    def chances(self, weights: Floats) -> tuple[Floats, Floats]:
        """The probability of each rival, and minus the log probability of each word."""
        odds = np.exp(np.minimum(self._excess @ -weights, 500))
        totals = np.bincount(self._words, odds, self._size)
        return odds / (1 + totals)[self._words], np.log1p(totals)

    def at(self, weights: Floats) -> Loss:
        chances, losses = self.chances(weights)

        def hessian(floor: float) -> Floats:
            likely = np.flatnonzero(chances > max(floor, 1e-6))
            excess = self._excess[likely]
            shares = excess * chances[likely, None]
            starts = np.flatnonzero(np.diff(self._words[likely], prepend=-1))
            means = np.add.reduceat(shares, starts) if len(likely) else shares
            covariance: Floats = excess.T @ shares - means.T @ means
            return covariance

        return Loss(float(losses.sum()), -(chances @ self._excess), hessian)


class Selection:
    """The choice of constraints for some words, against the rivals that are listed now."""

    def __init__(self, rivals: Rivals, templates: Sequence[Template], basic: int) -> None:
        self._templates, self._basic, self._size = templates, basic, len(rivals.winners)
        order = np.argsort(rivals.words, kind="stable")
        self._words = np.array(rivals.words, np.int64)[order]
        slots = rivals.slots()
        self._windows: dict[Callable[..., Any], tuple[Ints, Any]] = {}
        self._own: dict[Callable[..., Any], Any] = {}
        for find in dict.fromkeys(template.windows for template in templates):
            symbols, candidates = find(slots)
            keys = symbols @ (symbols.max(initial=1) + 1) ** np.arange(symbols.shape[1])
            _, first, kinds = np.unique(keys, return_index=True, return_inverse=True)
            shape = self._size + len(order), len(first)
            counts = csr_array((np.ones(len(kinds)), (candidates, kinds)), shape)
            excess = counts[self._size + order] - counts[self._words]
            self._windows[find] = symbols[first], excess.tocsc()
            self._own[find] = counts[: self._size]
        self._marks = {t: t.marks(self._windows[t.windows][0]) for t in templates}
        self._columns: dict[Constraint, tuple[Ints, Floats]] = {}

    def improved(self, grammar: Weighted) -> Weighted:
        """The grammar with every constraint that pays its way, and no other."""
        grammar = self._fitted(grammar.constraints, grammar.weights)
        while (better := self._pruned(self._grown(grammar))).nats < grammar.nats - _TOLERANCE:
            grammar = better
        return grammar

    def log_totals(self, grammar: Weighted) -> Floats:
        """log Z of each word, over itself and its listed rivals."""
        own = [self._own[c.template.windows] @ self._violations(c) for c in grammar.constraints]
        _, losses = self._contest(grammar.constraints).chances(grammar.weights)
        totals: Floats = losses - grammar.weights @ np.array(own)
        return totals

    def _grown(self, grammar: Weighted) -> Weighted:
        while True:
            trials = [
                self._fitted((*grammar.constraints, new), np.append(grammar.weights, weight))
                for new, weight in self._promising(grammar)
            ]
            best = min(trials, key=lambda trial: trial.nats, default=grammar)
            if best.nats >= grammar.nats:
                return grammar
            grammar = best

    def _pruned(self, grammar: Weighted) -> Weighted:
        for constraint in sorted(grammar.constraints[self._basic :], key=lambda c: -c.bits):
            kept = [other != constraint for other in grammar.constraints]
            rest = [other for other in grammar.constraints if other != constraint]
            if (trial := self._fitted(rest, grammar.weights[kept])).nats < grammar.nats:
                grammar = trial
        return grammar

    def _promising(self, grammar: Weighted) -> list[tuple[Constraint, float]]:
        """The constraints that save most with the other weights held, each with its weight."""
        chances, _ = self._contest(grammar.constraints).chances(grammar.weights)
        trials: dict[bytes, tuple[float, Constraint, float]] = {}
        for constraint in sorted(self._suggested(chances), key=lambda c: c.bits):
            rows, excess = self._column(constraint)
            if constraint in grammar.constraints or (key := rows.tobytes()) in trials:
                continue
            shifts = (chances[rows] * np.expm1(-weight * excess) for weight in _TRIAL_WEIGHTS)
            totals = (np.bincount(self._words[rows], shift) for shift in shifts)
            losses = [float(np.log1p(np.maximum(total, 1e-12 - 1)).sum()) for total in totals]
            nats = min(losses) + _NATS_A_BIT * constraint.bits
            trials[key] = nats, constraint, _TRIAL_WEIGHTS[losses.index(min(losses))]
        return [trial[1:] for trial in sorted(trials.values(), key=lambda t: t[0])[:_REFITTED]]

    def _suggested(self, chances: Floats) -> Iterator[Constraint]:
        slopes = {find: chances @ excess for find, (_, excess) in self._windows.items()}
        for template in self._templates:
            gains = _BITS_A_SLOPE * slopes[template.windows] * self._marks[template]
            gains[np.abs(gains) < _TOLERANCE] = 0
            if gains[gains > 0].sum() > template.bits:
                contexts = self._windows[template.windows][0][:, : template.conditions.positions]
                for gain, condition in template.conditions.search(contexts, gains, 4)[:_SUGGESTED]:
                    if gain > 0:
                        yield Constraint(template, condition)

    def _violations(self, constraint: Constraint) -> Any:
        """Those of each window."""
        template, condition = constraint
        symbols, _ = self._windows[template.windows]
        return template.conditions.holds(condition, symbols) * self._marks[template]

    def _column(self, constraint: Constraint) -> tuple[Ints, Floats]:
        """The rivals whose violations differ from their words', and by how much."""
        if constraint not in self._columns:
            column = self._windows[constraint.template.windows][1] @ self._violations(constraint)
            self._columns[constraint] = (rows := np.flatnonzero(column)), column[rows]
        return self._columns[constraint]

    def _contest(self, constraints: Sequence[Constraint]) -> _Contest:
        excess = np.zeros((len(constraints), len(self._words)))
        for column, (rows, values) in zip(excess, map(self._column, constraints), strict=True):
            column[rows] = values
        return _Contest(excess.T, self._words, self._size)

    def _fitted(self, constraints: Sequence[Constraint], start: Floats) -> Weighted:
        penalty = Penalty.of(PRIOR, Constraints(tuple(map(str, range(len(constraints))))))
        point = minimise(self._contest(constraints), penalty, start, _TOLERANCE, _STEPS).point
        bits = sum(constraint.bits for constraint in constraints[self._basic :])
        return Weighted(tuple(constraints), point.weights, point.objective + _NATS_A_BIT * bits)
