"""The supports of a typology, and its MOAT."""

from functools import partial
from textwrap import wrap

from otsolve.model.results.typology import LanguageOrder, Moat, Supports, Typology
from otsolve.render.describe import view
from otsolve.render.document import (
    Block,
    Cell,
    Diagram,
    Digraph,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Table,
    data_table,
    flattened,
)
from otsolve.render.views.reduction import transitive_reduction
from otsolve.render.views.typology.languages import winner_blocks
from otsolve.render.views.wording import counted

_BOX_WIDTH = 24
_MOST_EQUAL = 8
_Arrows = list[tuple[LanguageOrder, list[tuple[int, int]]]]
"""Each constraint's order, with the arrows between its classes."""


@view
def _(result: Supports) -> Document:
    supports = result.supports
    numbered = list(enumerate(supports, 1))
    rows = flattened(numbered, lambda each: each[1], lambda each, label: [each[0], label])
    blocks: list[Block] = [Paragraph(_support_headline(result))]
    if any(supports):
        blocks.append(Listing(Lazy(supports, lambda inputs: f"{{{', '.join(inputs)}}}")))
    return Document("Supports", [*blocks, data_table(["support", "input"], rows)])


def _support_headline(result: Supports) -> str:
    if result.languages == 1:
        return "There is one language, so no input is needed to tell languages apart."
    if not result.supports:
        return "Stopped before a support was found."
    fewest, found = len(result.supports[0]), counted(len(result.supports), "minimal support")
    return (
        f"Telling all {result.languages:,} languages apart takes {counted(fewest, 'input')} of "
        f"{len(result.inputs):,}. {'The typology has' if result.complete else 'Stopped after'} "
        f"{found}:"
    )


@view
def _(result: Moat) -> Document:
    whole = Typology(result.constraints, result.inputs, result.languages, True)
    arrows = [(order, _arrows(order)) for order in result.orders]

    def rows(most: int | None) -> Lazy[list[Cell]]:
        return flattened(
            arrows,
            lambda each: each[1],
            lambda each, ends: [each[0].constraint, *(_members(each[0], n, most) for n in ends)],
        )

    header = ["constraint", "prefers", "to"]
    blocks: list[Block] = [
        Paragraph(
            f"The MOAT of {counted(len(result.languages), 'language')}: how each constraint must "
            "order them in any tableaux that have this typology. It must treat languages that "
            "are joined by = as equal."
        ),
        data_table(header, rows(None)),
        Table(header, rows(_MOST_EQUAL), shown=any(some for _, some in arrows)),
    ]
    if equal := _equal_only(arrows):
        blocks.append(Listing(equal, "Equal, and in no order with any other language:"))
    blocks += winner_blocks(whole)
    if any(some for _, some in arrows):
        caption = "MOAT: a constraint prefers the languages in a box to those that it points to."
        blocks.append(Diagram(caption, partial(_graph, arrows)))
    return Document("MOAT", blocks)


def _arrows(order: LanguageOrder) -> list[tuple[int, int]]:
    """The preferences among the classes that follow from no others."""
    class_of = {language: n for n, some in enumerate(order.classes) for language in some}
    return transitive_reduction({(class_of[a], class_of[b]) for a, b in order.preferences})


def _members(order: LanguageOrder, number: int, most: int | None = None) -> str:
    members = order.classes[number]
    named = " = ".join(str(language + 1) for language in members[:most])
    return f"{named} = … ({len(members):,} in all)" if most and len(members) > most else named


def _equal_only(arrows: _Arrows) -> list[str]:
    """The classes that no arrow touches."""
    return [
        f"{order.constraint}: {_members(order, n)}"
        for order, some in arrows
        for n in sorted({*range(len(order.classes))}.difference(*some))
        if len(order.classes[n]) > 1
    ]


def _graph(arrows: _Arrows) -> Digraph:
    nodes: list[list[str]] = []
    edges: list[tuple[int, int]] = []
    for order, some in arrows:
        edges += [(len(nodes) + better, len(nodes) + worse) for better, worse in some]
        boxes = (", ".join(str(n + 1) for n in members) for members in order.classes)
        nodes += [[order.constraint, *wrap(box, _BOX_WIDTH)] for box in boxes]
    return Digraph(nodes, edges, notes=[f"With no arrow, {line}." for line in _equal_only(arrows)])
