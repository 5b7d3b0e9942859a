"""Tableaux under a grammar.

Under a ranking each is a combination tableau (McCarthy 2008): violation marks with ! at the fatal
one, shading where a cell no longer matters, and W or L where a constraint prefers the winner or
that loser. Under weights each has the weights above it and the penalties beside it.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from otsolve.model.results.evaluation import Evaluation
from otsolve.render.describe import view
from otsolve.render.document import (
    HAND,
    Block,
    Cell,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Series,
    Shaded,
    Table,
)
from otsolve.render.views.marks import countable, fatal_marks, marks, violations_of
from otsolve.render.views.tableaux import candidate_data, column_heads
from otsolve.render.views.wording import counted, some_of

FROWN = "☹"
"""The mark of an observed output that loses."""

_LONGEST_UNSORTED = 20
_MOST_WITHOUT_SUMMARY = 6


@view
def _(result: Evaluation) -> Document:
    tableaux, writer = result.tableaux, _TableauWriter(result)
    blocks: list[Block] = [Paragraph(_fit(result))]
    if result.weights is None:
        blocks.append(Listing([_ranking(result)], "Ranking:"))
    if len(tableaux) > _MOST_WITHOUT_SUMMARY:
        blocks.append(
            Table(["input", "winner"], list(zip(tableaux.inputs, result.winners, strict=True)))
        )
    wrong = set(result.errors)
    wrong_first = sorted(range(len(tableaux)), key=lambda n: tableaux.inputs[n] not in wrong)
    blocks.append(Series(Lazy(wrong_first, writer.table), "tableaux"))

    more: dict[str, Sequence[Cell]] = {"wins": writer.wins.tolist()}
    if result.weights is None:
        names = [*tableaux.constraints, None]
        more["fatal"] = Lazy(result.fatal, names.__getitem__)
    else:
        more["penalty"] = result.penalties
    return Document("Tableaux", [*blocks, candidate_data(tableaux, more)])


def _ranking(result: Evaluation) -> str:
    strata = (f"{{{', '.join(names)}}}" if len(names) > 1 else names[0] for names in result.strata)
    return " >> ".join(strata) or str(result.order)


def _fit(result: Evaluation) -> str:
    tableaux = result.tableaux
    size = counted(len(tableaux), "tableau", "tableaux")
    if result.errors:
        fit = (
            f"An observed output ({FROWN}) loses in {len(result.errors):,} of {size}: "
            f"{some_of(result.errors)}."
        )
    elif tableaux.frequencies.any():
        fit = f"Every observed output wins ({HAND}), in {size}."
    else:
        fit = f"The winners ({HAND}) of {size}."
    winning = Counter(tableaux.tableau_of[list(result.candidates)].tolist())
    several = [tableaux.inputs[tableau] for tableau, count in winning.items() if count > 1]
    undecided = set(result.undecided)
    if undecided:
        fit += (
            f" The order within a stratum decides {counted(len(undecided), 'input')}, so all that "
            f"can win are marked: {some_of(result.undecided)}."
        )
    if tied := [name for name in several if name not in undecided]:
        fit += f" Winners tie for {counted(len(tied), 'input')}: {some_of(tied)}."
    return fit


class _TableauWriter:
    """Sets the tableaux of an evaluation one at a time."""

    def __init__(self, result: Evaluation) -> None:
        self._result, self._tableaux = result, result.tableaux
        constraints, forms = result.tableaux.constraints, result.tableaux.forms
        self._columns = constraints.columns(result.order, "order")
        heads = column_heads(constraints)
        self._heads = [heads[column] for column in self._columns]
        self._rank = {column: rank for rank, column in enumerate(self._columns)}
        self.wins = np.zeros(len(forms.of), bool)
        self.wins[list(result.candidates)] = True
        lost = forms.frequencies > 0  # an observed form loses only if none of its parses wins
        lost[forms.of[self.wins]] = False
        self._observed_loser = lost[forms.of]

    def table(self, tableau: int) -> Table:
        """One tableau, with its constraints in the grammar's order."""
        header = ["", self._tableaux.inputs[tableau], *self._heads]
        if (weights := self._result.weights) is None:
            return Table(header, self._ranked(tableau), labels=2, ruled=True)
        above: list[Cell] = ["", "weight", *(f"{weights[n]:.4g}" for n in self._result.order), None]
        below = self._weighted(tableau)
        rows = Lazy(range(-1, len(below)), lambda n: above if n < 0 else below[n])
        return Table([*header, "penalty"], rows, labels=2, ruled=True)

    def _ranked(self, tableau: int) -> Sequence[list[Cell]]:
        span, size = self._tableaux.spans[tableau], len(self._columns)
        violations = violations_of(self._tableaux, tableau)[:, self._columns]
        asterisks = countable(violations)
        # The column at which each candidate is out, which for a winner is past the last.
        out_at = {c: self._rank.get(self._result.fatal[c], size) for c in span}
        winners = [c for c in span if out_at[c] == size]
        # Where strata leave several, the marks are for the one that wins in the columns' order.
        winner = min(winners, key=lambda c: violations[c - span.start].tolist())
        best = violations[winner - span.start].tolist()
        # Cells are shaded after the column at which the last rival is out.
        decided = max((out_at[c] for c in span if c != winner), default=size)

        def row(candidate: int) -> list[Cell]:
            counts, fatal = violations[candidate - span.start].tolist(), out_at[candidate]
            cells = list(map(marks, counts, asterisks))
            if fatal < size:
                cells[fatal] = fatal_marks(counts[fatal], best[fatal], asterisks[fatal])
                cells = list(map(_with_preference, cells, counts, best))
            live = min(fatal, decided) + 1
            return [*self._labels(candidate), *cells[:live], *map(Shaded, cells[live:])]

        return Lazy(self._in_order(span, [-out_at[c] for c in span]), row)

    def _weighted(self, tableau: int) -> Sequence[list[Cell]]:
        span, penalties = self._tableaux.spans[tableau], self._result.penalties
        violations = violations_of(self._tableaux, tableau)[:, self._columns]

        def row(candidate: int) -> list[Cell]:
            cells = (marks(count, False) for count in violations[candidate - span.start].tolist())
            return [*self._labels(candidate), *cells, penalties[candidate]]

        return Lazy(self._in_order(span, penalties[span.start : span.stop]), row)

    def _labels(self, candidate: int) -> list[Cell]:
        sign = HAND if self.wins[candidate] else FROWN if self._observed_loser[candidate] else ""
        return [sign, self._tableaux.label(candidate)]

    def _in_order(self, span: range, penalties: Sequence[float]) -> Sequence[int]:
        """The file's order, but for a tableau that may be cut short: there the best come first."""
        if len(span) <= _LONGEST_UNSORTED:
            return span
        plain = ~(self.wins | self._observed_loser)[span.start : span.stop]
        return [span[n] for n in np.lexsort(np.array([penalties, plain])).tolist()]


def _with_preference(cell: str, count: float, best: float) -> str:
    return cell if count == best else f"{cell} {'W' if count > best else 'L'}".lstrip()
