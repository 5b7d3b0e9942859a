"""A T-order (Anttila and Andrus 2006), reduced for reading.

Mappings that imply each other are one node. A mapping that every language has is set apart, since
everything implies it, and an implication that follows from others is left out.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from otsolve.model.results.typology import Implication, TOrder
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
from otsolve.render.views.wording import counted

_MOST_LINES = 5


@view
def _(result: TOrder) -> Document:
    return Document("T-order", list(_blocks(result)))


def _blocks(result: TOrder) -> Iterator[Block]:
    mappings = result.mappings
    groups, arrows = _reduced(result)
    names = [[_name(mappings[n]) for n in group] for group in groups]
    sizes = [mappings[group[0]].languages for group in groups]
    universal = [_name(each) for each in mappings if each.languages == result.languages]
    together = [", ".join(group) for group in names if len(group) > 1]

    yield Paragraph(
        f"{counted(len(arrows), 'implication')} among {counted(len(mappings), 'mapping')} in "
        f"{counted(result.languages, 'language')}, leaving out those that follow from others. "
        f"With those there are {_total(result):,}."
    )
    if arrows:
        rows = Lazy(arrows, lambda a: [names[a[0]][0], sizes[a[0]], names[a[1]][0], sizes[a[1]]])
        yield Table(["a language with", "languages", "also has", "languages"], rows, labels=2)
    if together:
        yield Listing(together, "Always found together (the first stands for the rest above):")
    if universal:
        yield Listing(universal, "In every language:")

    if result.abridged:
        yield Paragraph(
            "They are too many to list, so in JSON and in spreadsheets too the first of each group "
            "stands for the rest (allow more: --max results=N)."
        )

    def pair(mapping: Implication, implied: int) -> list[Cell]:
        return [mapping.input, mapping.output, mappings[implied].input, mappings[implied].output]

    header = ["input", "output", "implied input", "implied output"]
    every = flattened(mappings, lambda mapping: mapping.implies, pair)
    yield data_table(header, every)
    caption = "T-order: a language with the mappings in one box has those that its arrows lead to."
    yield Diagram(caption, partial(_graph, names, arrows))


def _total(result: TOrder) -> int:
    """The number of ordered pairs of mappings of which the first implies the second."""
    if not result.abridged:
        return sum(len(mapping.implies) for mapping in result.mappings)
    sizes = Counter(mapping.group for mapping in result.mappings)
    return sum(
        size * (size - 1 + sum(sizes[other] for other in result.mappings[group].implies))
        for group, size in sizes.items()
    )


def _reduced(result: TOrder) -> tuple[list[list[int]], list[tuple[int, int]]]:
    """The groups of equivalent mappings, rarest first, and the arrows between them."""
    mappings = result.mappings
    contingent = [n for n, each in enumerate(mappings) if 0 < each.languages < result.languages]
    equivalent: dict[int, list[int]] = {}
    for n in sorted(contingent, key=lambda n: mappings[n].languages):
        equivalent.setdefault(mappings[n].group, []).append(n)
    groups = list(equivalent.values())
    led_by = {group[0]: number for number, group in enumerate(groups)}
    return groups, transitive_reduction(
        (number, led_by[implied])
        for first, number in led_by.items()
        for implied in mappings[first].implies
        if implied in led_by and implied != first
    )


def _graph(names: Sequence[list[str]], arrows: Sequence[tuple[int, int]]) -> Digraph:
    boxes = [
        group
        if len(group) <= _MOST_LINES
        else [*group[: _MOST_LINES - 1], f"and {len(group) - _MOST_LINES + 1:,} more"]
        for group in names
    ]
    alone = len(names) - len({node for arrow in arrows for node in arrow})
    notes = [f"With no arrow: {counted(alone, 'group')} of mappings."] if alone else []
    return Digraph(boxes, arrows, notes=notes)


def _name(mapping: Implication) -> str:
    return f"{mapping.input} → {mapping.output}"
