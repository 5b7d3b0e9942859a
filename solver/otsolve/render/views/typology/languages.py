"""The languages of a typology: their winners, their grammars and their sizes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from otsolve.model.results.typology import Language, Typology
from otsolve.render.describe import view
from otsolve.render.document import (
    Block,
    Cell,
    ConstraintName,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Picture,
    Table,
)
from otsolve.render.views.comparative import conditions
from otsolve.render.views.ranking.hasse import hasse_diagram
from otsolve.render.views.wording import counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_BARS = 40
_MOST_RUNS = 20

Marks = Sequence[tuple[str, Mapping[int, str]]]
"""Further columns of the table of languages: each heading, and the cells that are not blank."""


@view
def _(result: Typology) -> Document:
    return Document("Typology", [Paragraph(headline(result)), *language_blocks(result)])


def language_blocks(
    result: Typology, marks: Marks = (), remarks: Sequence[Block] = ()
) -> Iterator[Block]:
    """The table of languages with any further columns and remarks, their grammars and sizes."""
    yield _table(result, range(len(result.inputs)), marks, shown=False)
    if not result.languages:
        return
    yield from winner_blocks(result, marks)
    yield from remarks
    yield from _grammars(result)
    if any(language.count for language in result.languages):
        caption = "Language sizes: how many rankings give each language."
        yield Picture(caption, partial(_draw_sizes, result))


def headline(result: Typology) -> str:
    """How many languages there are and, under weights, which of them OT lacks."""
    found = counted(len(result.languages), "language")
    inputs = counted(len(result.inputs), "input")
    system = f"{inputs} and {counted(len(result.constraints), 'constraint')}"
    if not result.complete:
        return f"Stopped after {found} of {system}, so the typology is incomplete."
    if any(language.weights is not None for language in result.languages):
        ranked = sum(bool(language.count) for language in result.languages)
        extra = range(ranked, len(result.languages))
        rest = f"OT has {ranked:,}, and lacks {numbers(extra)}." if extra else "OT has the same."
        return f"{found} under weights, from {system}. {rest}"
    return f"{found}, from {system}."


def numbers(positions: Sequence[int]) -> str:
    """Some languages, given in order, by their numbers.

    >>> numbers([0]), numbers([0, 1, 3, 4, 5])
    ('language 1', 'languages 1, 2, 4–6')
    """
    parts = []
    for _, run in groupby(enumerate(positions), lambda item: item[1] - item[0]):
        some = [str(position + 1) for _, position in run]
        parts += [f"{some[0]}–{some[-1]}"] if len(some) > 2 else some
    if len(parts) > _MOST_RUNS:
        return f"{len(positions):,} languages ({', '.join(parts[:_MOST_RUNS])}, …)"
    return f"language{'s' * (len(positions) > 1)} {', '.join(parts)}"


def winner_blocks(result: Typology, marks: Marks = ()) -> Iterator[Block]:
    """The table of languages, and apart from it the inputs on which they all agree."""
    first, inputs = result.languages[0].winners, range(len(result.inputs))
    fixed = []
    if result.complete and len(result.languages) > 1:
        fixed = [n for n in inputs if all(each.winners[n] == first[n] for each in result.languages)]
    yield _table(result, sorted({*inputs} - {*fixed}), marks, shown=True)
    if fixed:
        yield Listing([f"{result.inputs[n]} → {first[n]}" for n in fixed], "In every language:")


def _table(result: Typology, inputs: Sequence[int], marks: Marks, *, shown: bool) -> Table:
    # Only a whole typology shows how many rankings the a priori rankings allow.
    total = sum(language.count for language in result.languages) if result.complete else 0

    def row(position: int) -> list[Cell]:
        language = result.languages[position]
        share = [language.count / total] if total else []
        marked = (cells.get(position, "") for _, cells in marks)
        return [
            position + 1,
            *marked,
            language.count,
            *share,
            *(language.winners[n] for n in inputs),
        ]

    header = ["language", *(head for head, _ in marks), "rankings", *["share"] * bool(total)]
    header += (result.inputs[n] for n in inputs)
    return Table(header, Lazy(range(len(result.languages)), row), main=not shown, shown=shown)


def _grammars(result: Typology) -> Iterator[Block]:
    names, found = result.constraints, result.languages

    def in_words(position: int) -> str:
        listed = "; ".join(conditions(found[position].basis, names))
        return ConstraintName(f"{position + 1}. {listed}") if listed else f"{position + 1}. none"

    def weights(position: int) -> list[Cell]:
        return [position + 1, *map((found[position].weights or {}).get, names)]

    if any(language.basis for language in found):
        yield Listing(Lazy(range(len(found)), in_words), "Each language's ranking conditions:")
    for number, language in enumerate(found if result.hasse else (), 1):
        if language.basis:
            diagram = hasse_diagram(names, language.basis)
            yield replace(diagram, caption=f"Language {number}. {diagram.caption}")
    if any(language.weights for language in found):
        rows = Lazy(range(len(found)), weights)
        yield Table(["language", *names], rows, "Weights that give each language:")


def _draw_sizes(result: Typology, figure: "Figure") -> None:
    """Bars for a few languages, and for many a curve on a logarithmic scale."""
    ranked: list[tuple[int, Language]] = sorted(
        enumerate(result.languages, 1), key=lambda pair: -pair[1].count
    )
    total = sum(language.count for language in result.languages)
    percentages = [100 * language.count / total for _, language in ranked]
    axes = figure.subplots()
    figure.set_size_inches(min(3.2 + 0.18 * len(ranked), 7.5), 3.2)
    if len(ranked) <= _MOST_BARS:
        axes.bar([str(number) for number, _ in ranked], percentages)
        axes.tick_params("x", length=0, labelsize=8)
        axes.margins(x=0.01)
    else:
        shown = [percentage or math.nan for percentage in percentages]
        axes.plot(range(1, len(ranked) + 1), shown, drawstyle="steps-mid")
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter("{x:g}")
        axes.yaxis.set_minor_formatter("" if max(shown) > 10 * min(shown) else "{x:g}")
    axes.set_xlabel("Language, largest first" + ("" if result.complete else " (list incomplete)"))
    axes.set_ylabel(
        "Share of all rankings (%)" if result.complete else "Share among those listed (%)"
    )
