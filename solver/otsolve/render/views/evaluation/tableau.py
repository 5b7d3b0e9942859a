"""One tableau under a grammar.

Under rankings it is a violation tableau (Prince and Smolensky 1993), a comparative one (Prince
2002) or their combination (McCarthy 2008). Under weights it has the weights above it, and beside it
the harmonies and any probabilities.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, chain

import numpy as np

from otsolve.model.arrays import Floats
from otsolve.model.results.evaluation import Elimination, Evaluation
from otsolve.render.document import HAND, Cell, Lazy, Shaded, Table
from otsolve.render.views.marks import countable, fatal_marks, marks, violations_of
from otsolve.render.views.tableaux import column_heads
from otsolve.render.views.wording import some_of

FROWN = "☹"
"""The mark of an observed output that loses."""

_LONGEST_UNSORTED = 20
_LABELS = 2
_LEAST_PRINTED = 0.0005


class TableauWriter:
    """Sets the tableaux of an evaluation one at a time."""

    def __init__(self, result: Evaluation) -> None:
        self._result, self._tableaux = result, result.tableaux
        constraints, forms = result.tableaux.constraints, result.tableaux.forms
        self._order = constraints.columns(result.order, "order")
        self._rank = {column: rank for rank, column in enumerate(self._order)}
        self._columns = constraints.columns(chain(*result.columns), "columns")
        self._heads = column_heads(constraints, self._columns)
        self.wins = np.zeros(len(forms.of), bool)
        self.wins[list(result.candidates)] = True
        lost = forms.frequencies > 0  # an observed form loses only if none of its parses wins
        lost[forms.of[self.wins]] = False
        self._observed_loser = lost[forms.of]
        self._frequencies = forms.frequencies[forms.of]

    def table(self, tableau: int) -> Table:
        """One tableau, with its constraints in the grammar's order."""
        span, violations = self._tableaux.spans[tableau], violations_of(self._tableaux, tableau)
        header = ["", self._tableaux.inputs[tableau], *self._heads]
        solid = set(accumulate(map(len, self._result.columns), initial=_LABELS))
        frame = Table(header, [], labels=_LABELS, ruled=True, solid=solid, candidates=True)
        fill = self._ranked if self._result.weights is None else self._weighted
        return fill(frame, span, violations)

    def _ranked(self, frame: Table, span: range, violations: Floats) -> Table:
        layout, asterisks = self._result.layout, countable(violations)
        reference = None if layout == "violation" else self._reference(span, violations)
        fates = self._eliminations(span)

        def counts(candidate: int) -> list[float]:
            own: list[float] = violations[candidate - span.start].tolist()
            return own

        def preferences(candidate: int) -> list[str]:
            own, best = counts(candidate), counts(candidate if reference is None else reference)
            return ["" if own[c] == best[c] else "LW"[own[c] > best[c]] for c in self._columns]

        def compared(candidate: int) -> list[Cell]:
            assert reference is not None
            pair = " ~ ".join(map(self._tableaux.label, (reference, candidate)))
            beaten = self._observed_loser[reference] and self.wins[candidate]
            return [FROWN if beaten else "", pair, *preferences(candidate)]

        def row(candidate: int) -> list[Cell]:
            own, fate = counts(candidate), fates[candidate - span.start]
            cells = list(map(marks, own, asterisks))
            for c in fate.fatal:
                cells[c] = fatal_marks(own[c], counts(fate.by)[c], asterisks[c])
            shaded = set(fate.shaded)
            shown = (
                (Shaded if c in shaded else str)(f"{cells[c]} {preference}".strip())
                for c, preference in zip(self._columns, preferences(candidate), strict=True)
            )
            return [*self._labels(candidate), *shown]

        last = len(self._order)
        lateness = [-self._rank.get(self._result.fatal[c], last) for c in span]
        in_order = self._in_order(span, lateness)
        if layout == "comparative" and reference is not None:
            rows = Lazy([c for c in in_order if c != reference], compared)
        else:
            rows = Lazy(in_order, row)
        return replace(frame, rows=rows, caption=self._unseen(span, fates))

    def _reference(self, span: range, violations: Floats) -> int | None:
        """The best parse of the commonest observed form or, if there is none, the sure winner."""
        own = slice(span.start, span.stop)
        frequencies, wins = self._frequencies[own], self.wins[own]
        if not frequencies.any() and (violations[wins] != violations[wins][0]).any():
            return None
        return span[int(np.lexsort([*violations.T[self._order[::-1]], ~wins, -frequencies])[0])]

    def _eliminations(self, span: range) -> Sequence[Elimination]:
        if self._result.eliminations:
            return self._result.eliminations[span.start : span.stop]
        # Under one ranking, they follow from the column at which each candidate is out.
        fatal, last = self._result.fatal, len(self._order)
        winner = next(c for c in span if fatal[c] < 0)
        decided = max((self._rank.get(fatal[c], last) for c in span if c != winner), default=last)

        def of(candidate: int) -> Elimination:
            if (column := fatal[candidate]) < 0:
                return Elimination(shaded=tuple(self._order[decided + 1 :]))
            return Elimination(winner, (column,), tuple(self._order[self._rank[column] + 1 :]))

        return Lazy(span, of)

    def _unseen(self, span: range, fates: Sequence[Elimination]) -> str:
        """Why any loser has no ! in the columns that are shown."""
        if len(self._columns) == len(self._order) and not self._result.undecided:
            return ""
        shown, names = set(self._columns), self._tableaux.constraints.names
        hidden, bounded = dict[str, None](), []
        for candidate, fate in zip(span, fates, strict=True):
            if fate.fatal and shown.isdisjoint(fate.fatal):
                hidden |= dict.fromkeys(names[column] for column in fate.fatal)
            elif not fate.fatal and not self.wins[candidate]:
                bounded.append(self._tableaux.label(candidate))
        notes = {
            "Fatal, but not shown": list(hidden),
            "Collectively bounded under these rankings": bounded,
        }
        return " ".join(f"{note}: {some_of(items)}." for note, items in notes.items() if items)

    def _weighted(self, frame: Table, span: range, violations: Floats) -> Table:
        result, own = self._result, slice(span.start, span.stop)
        assert result.weights is not None
        beside: dict[str, Sequence[Cell]] = {"harmony": [-p for p in result.penalties[own]]}
        others: list[list[Cell]] = []
        if probabilities := result.probabilities[own]:
            beside["probability"] = [round(p, 3) for p in probabilities]
            if self._frequencies[own].any():
                beside["observed"] = self._shares(span)
            if (rest := 1 - sum(probabilities)) >= _LEAST_PRINTED:
                cells = (round(rest, 3) if head == "probability" else None for head in beside)
                others.append([None, "others", *[None] * len(self._columns), *cells])
        weights = (f"{result.weights[name]:.4g}" for name in chain(*result.columns))
        above: list[Cell] = [None, "weight", *weights, *[None] * len(beside)]

        def row(candidate: int | list[Cell]) -> list[Cell]:
            if not isinstance(candidate, int):
                return candidate
            n = candidate - span.start
            cells = (marks(count, False) for count in violations[n, self._columns].tolist())
            return [*self._labels(candidate), *cells, *(column[n] for column in beside.values())]

        rows = Lazy([above, *self._in_order(span, result.penalties[own]), *others], row)
        header = [*frame.header, *beside]
        return replace(frame, header=header, rows=rows, solid=range(len(header)))

    def _shares(self, span: range) -> list[Cell]:
        """Each overt form's share of its input's observations, beside its first parse."""
        forms = self._tableaux.forms
        firsts = {c: float(self._frequencies[c]) for c in span if forms.first[forms.of[c]] == c}
        total = sum(firsts.values())
        return [round(firsts[c] / total, 3) if c in firsts else None for c in span]

    def _labels(self, candidate: int) -> list[Cell]:
        sign = HAND if self.wins[candidate] else FROWN if self._observed_loser[candidate] else ""
        return ["" if self._result.probabilities else sign, self._tableaux.label(candidate)]

    def _in_order(self, span: range, penalties: Sequence[float]) -> Sequence[int]:
        """The file's order, but for a tableau that may be cut short: there the best come first."""
        if len(span) <= _LONGEST_UNSORTED:
            return span
        plain = ~(self.wins | self._observed_loser)[span.start : span.stop]
        return [span[n] for n in np.lexsort(np.array([penalties, plain])).tolist()]
