"""What the data require of a ranking: a basis, or the necessary dominations."""

from collections import Counter
from collections.abc import Iterator

from otsolve.model.erc import Erc
from otsolve.model.results.ranking import Basis, Dominations, Pair
from otsolve.render.describe import view
from otsolve.render.document import (
    Block,
    Cell,
    ConstraintName,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Table,
    data_table,
    flattened,
)
from otsolve.render.views.comparative import (
    comparative_table,
    condition,
    erc_data,
    marked_columns,
    source,
)
from otsolve.render.views.ranking.hasse import hasse_diagram
from otsolve.render.views.ranking.verdict import (
    ONE_CHOICE,
    answer,
    chosen_parses,
    consistent,
    if_consistent,
)
from otsolve.render.views.reduction import transitive_reduction
from otsolve.render.views.wording import counted


@view
@if_consistent
def _(result: Basis) -> Document:
    return answer(result, "Basis", *_basis(result), *chosen_parses(result.parses))


@view
@if_consistent
def _(result: Dominations) -> Document:
    return answer(result, "Necessary dominations", *_dominations(result))


def _basis(result: Basis) -> Iterator[Block]:
    """The conditions in words, in W and L and as a diagram, and the data behind each."""
    names, ercs = result.constraints, [argument.erc for argument in result.ercs]
    positions, notes = range(len(ercs)), [] if result.exhaustive else [ONE_CHOICE]

    def supported(position: int, pair: Pair) -> list[Cell]:
        return [position + 1, source(pair)]

    if ercs:
        yield Listing(
            Lazy(positions, lambda n: ConstraintName(f"{n + 1}. {condition(ercs[n], names)}")),
            consistent(result, ",", f"with {counted(len(ercs), 'ranking condition')}:"),
        )
        yield from map(Paragraph, notes)
        yield comparative_table(names, ercs, ["ERC"], lambda n: [n + 1], marked_columns(ercs))
    else:
        yield Paragraph(consistent(result, ",", "with no ranking conditions: every ranking fits."))
    yield hasse_diagram(names, ercs, *notes)
    if support := flattened(positions, lambda n: result.ercs[n].support, supported):
        yield Table(["ERC", "follows from"], support)
    yield erc_data(names, ercs)


def _dominations(result: Dominations) -> Iterator[Block]:
    """The dominations that follow from no others, highest first, and their diagram."""
    names, size = result.constraints, len(result.constraints)
    column = {name: position for position, name in enumerate(names)}
    arrows = [(column[pair.higher], column[pair.lower]) for pair in result.dominations]
    kept = transitive_reduction(arrows)
    just_below = [0] * size
    for higher, lower in kept:
        just_below[higher] |= 1 << lower
    dominated = Counter(higher for higher, _ in sorted(arrows))
    ercs = [Erc(1 << higher, just_below[higher], size) for higher, _ in dominated.most_common()]

    found, listed = len(arrows), len(kept)
    headline = f"Every ranking that fits has {counted(found, 'domination')}"
    headline += ":" if listed == found else f", these {listed:,} and what follows from them:"
    yield Listing(
        Lazy(ercs, lambda erc: condition(erc, names)),
        headline if found else "No domination holds in every ranking that fits.",
    )
    yield Paragraph(
        'Conditions such as "A or B >> C" are not dominations: otsolve basis gives those too.'
    )
    yield hasse_diagram(names, ercs, 'Any conditions of the form "A or B >> C" are not shown.')
    yield data_table(["higher", "lower"], Lazy(result.dominations, lambda d: [d.higher, d.lower]))
