"""Answers about the rankings that fit observed data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import wraps
from typing import TypeVar

from otsolve.model.erc import Erc
from otsolve.model.ranking import Ranking
from otsolve.model.results.ranking import (
    Basis,
    Check,
    Comparison,
    Count,
    Dominations,
    Forecast,
    Forecasts,
    Rankings,
    Repair,
    Sample,
    Share,
    Strata,
    Verdict,
    Weighting,
)
from otsolve.render.cells import integer
from otsolve.render.describe import view
from otsolve.render.document import (
    Block,
    Cell,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Table,
    flattened,
)
from otsolve.render.order import highest, members
from otsolve.render.views.comparative import (
    comparative_table,
    condition,
    erc_data,
    pair_table,
    source,
    staircase,
)
from otsolve.render.views.hasse import hasse_diagram
from otsolve.render.views.verdict import answer, chosen_parses, refutation, variation
from otsolve.render.views.wording import counted

V = TypeVar("V", bound=Verdict)

_DIGITS_A_LINE = 80


def _if_consistent(describe: Callable[[V], Document]) -> Callable[[V], Document]:
    """Leaves a view only the consistent case to describe."""
    return wraps(describe)(lambda result: (describe if result.consistent else refutation)(result))


@view
@_if_consistent
def _(result: Check) -> Document:
    assert result.ranking is not None
    return answer(
        result,
        "Consistency",
        Listing([str(result.ranking)], "Consistent. One ranking that fits:"),
        _ranking_data(result.ranking),
        *chosen_parses(result.parses),
    )


@view
@_if_consistent
def _(result: Strata) -> Document:
    numbered = list(enumerate(result.strata, 1))
    return answer(
        result,
        "Stratified hierarchy",
        Listing(
            [f"{number}. {', '.join(stratum)}" for number, stratum in numbered],
            f"Consistent, in {counted(len(numbered), 'stratum', 'strata')}, highest first:",
        ),
        _data(["Stratum", "Constraint"], [[n, name] for n, names in numbered for name in names]),
        *chosen_parses(result.parses),
    )


@view
@_if_consistent
def _(result: Basis) -> Document:
    names, ercs = result.constraints, [argument.erc for argument in result.ercs]
    blocks: list[Block] = [Paragraph("Consistent, with no ranking conditions: every ranking fits.")]
    if ercs:
        support: Lazy[list[Cell]] = flattened(
            range(len(ercs)), lambda n: result.ercs[n].support, lambda n, p: [n + 1, source(p)]
        )
        blocks = [
            Listing(
                Lazy(range(len(ercs)), lambda n: f"{n + 1}. {condition(ercs[n], names)}"),
                f"Consistent, with {counted(len(ercs), 'ranking condition')}:",
            ),
            comparative_table(names, ercs, ["ERC"], lambda n: [n + 1], staircase(ercs)),
            *([Table(["ERC", "Follows from"], support)] if support else []),
        ]
    notes = [] if result.exhaustive else [_ONE_CHOICE]
    blocks[1:1] = map(Paragraph, notes)
    return answer(
        result,
        "Basis",
        *blocks,
        hasse_diagram(names, ercs, *notes),
        erc_data(names, ercs),
        *chosen_parses(result.parses),
    )


_ONE_CHOICE = (
    "This holds for one choice of parses. Another choice fits too, so some rankings fit the data "
    "without meeting these conditions."
)


@view
@_if_consistent
def _(result: Dominations) -> Document:
    names, size = result.constraints, len(result.constraints)
    column = {name: position for position, name in enumerate(names)}
    below = [0] * size
    for pair in result.dominations:
        below[column[pair.higher]] |= 1 << column[pair.lower]
    ercs = [Erc(1 << n, highest(lower, below), size) for n, lower in enumerate(below) if lower]
    ercs.sort(key=lambda erc: -below[next(members(erc.w))].bit_count())
    found, listed = len(result.dominations), sum(erc.l.bit_count() for erc in ercs)
    headline = f"Every ranking that fits has {counted(found, 'domination')}"
    headline += ":" if listed == found else f", these {listed:,} and what follows from them:"
    note = 'Conditions such as "A or B >> C" are not dominations: otsolve basis gives those too.'
    return answer(
        result,
        "Necessary dominations",
        Listing(
            Lazy(ercs, lambda erc: condition(erc, names)),
            headline if found else "No domination holds in every ranking that fits.",
        ),
        Paragraph(note),
        hasse_diagram(names, ercs, 'Any conditions of the form "A or B >> C" are not shown.'),
        _data(["Higher", "Lower"], Lazy(result.dominations, lambda d: [d.higher, d.lower])),
    )


@view
def _(result: Count) -> Document:
    count, total = Decimal(result.count), Decimal(result.total)
    data = _data(["Count", "Total"], [[result.count, result.total]])
    if not result.consistent:
        conflict = refutation(result)
        return replace(conflict, blocks=[data, *conflict.blocks])
    headline = f"{integer(result.count)} of the {counted(result.total, 'ranking')}"
    verb = "fits" if count == 1 else "fit"
    share = count * 100 / total
    percent = float(share) or share  # a float drops trailing zeros, but may underflow
    blocks: list[Block] = [Paragraph(f"{headline} {verb} ({percent:.3g}% of all)."), data]
    if "e" in integer(result.count):
        digits = str(count)
        lines = Lazy(
            range(0, len(digits), _DIGITS_A_LINE), lambda n: digits[n : n + _DIGITS_A_LINE]
        )
        blocks.append(Listing(lines, f"Exactly, in {len(digits):,} digits:"))
    return answer(result, "Number of rankings", *blocks)


@view
@_if_consistent
def _(result: Sample) -> Document:
    caption = f"{counted(len(result.rankings), 'ranking')}, drawn uniformly from those that fit:"
    return answer(result, "Sample of rankings", *_rankings(result.rankings, caption))


@view
def _(result: Rankings) -> Document:
    found = counted(len(result.rankings), "ranking")
    if not result.complete:
        caption = (
            f"Stopped after {found}, so the list is incomplete (otsolve count counts them all):"
        )
    elif result.rankings:
        caption = f"Exactly {found} {'fits' if len(result.rankings) == 1 else 'fit'}:"
    else:
        caption = "Inconsistent: no ranking fits the data (otsolve check shows why)."
    return Document("Rankings", _rankings(result.rankings, caption))


@view
@_if_consistent
def _(result: Forecasts) -> Document:
    forecasts = result.forecasts
    doubtful = sum(sum(share.count > 0 for share in each.shares) > 1 for each in forecasts)
    if not forecasts:
        headline = "Every input is observed, so there is nothing to predict."
    elif result.elicit is None:
        headline = (
            f"The data decide {counted(len(forecasts), 'unobserved input')}, leaving no doubt."
        )
    else:
        headline = (
            f"Elicit {result.elicit} next. The data leave {doubtful:,} of "
            f"{counted(len(forecasts), 'unobserved input')} open, and this one would tell most."
        )

    def row(forecast: Forecast, share: Share) -> list[Cell]:
        return [forecast.input, share.output, share.count, share.share, forecast.entropy]

    most_open = sorted(forecasts, key=lambda forecast: -forecast.entropy)
    table = Table(
        ["Input", "Output", "Rankings", "Share", "Bits"],
        flattened(most_open, lambda forecast: forecast.shares, row),
        "Each output's share of the rankings that fit, and the bits that hearing the input gives:",
        main=True,
        labels=2,
        shown=bool(forecasts),
    )
    return answer(replace(result, unobserved=()), "Predictions", Paragraph(headline), table)


@view
def _(result: Weighting) -> Document:
    if result.weights is None:
        return _no_weights(result)
    heaviest = sorted(result.weights.items(), key=lambda item: -item[1])
    caption = "Consistent. Under these weights each winner beats each loser by at least 1:"
    table = Table(["Constraint", "Weight"], heaviest, caption, main=True)
    return answer(result, "Harmonic Grammar weights", table, *chosen_parses(result.parses))


def _no_weights(result: Weighting) -> Document:
    blocks: list[Block] = [Paragraph("Inconsistent: no weights fit the data.")]
    if result.conflict:
        caption = (
            "Add up these pairs' differences in violations, each so many times, and no constraint "
            "is left preferring the winners:"
        )
        table = pair_table(result.constraints, result.conflict)
        rows = [[times, *row] for times, row in zip(result.multipliers, table.rows, strict=True)]
        header, labels = ["Times", *table.header], table.labels + 1
        blocks.append(Table(header, rows, caption, main=True, labels=labels, ruled=True))
    return answer(result, "Conflict", *blocks, *variation(result.variation, "one set of weights"))


@view
def _(result: Comparison) -> Document:
    headline = {
        (True, True): "Equivalent: the same rankings fit both.",
        (True, False): "The first entails the second, which allows more rankings.",
        (False, True): "The second entails the first, which allows more rankings.",
        (False, False): "Neither entails the other.",
    }[result.entails, result.entailed]
    witnesses = {"first": result.only_first, "second": result.only_second}
    return Document(
        "Comparison",
        [
            Paragraph(headline),
            *(Listing([str(r)], f"Fits only the {which}:") for which, r in witnesses.items() if r),
            _data(
                ["Entails", "Entailed", "Only first", "Only second"],
                [
                    [
                        result.entails,
                        result.entailed,
                        *((r and str(r)) or None for r in witnesses.values()),
                    ]
                ],
            ),
        ],
    )


@view
def _(result: Repair) -> Document:
    size = len(result.observations) + len(result.ercs)
    aside = counted(size, "ERC" if result.ercs else "observation")
    if result.cost != size:
        aside += f", with a total frequency of {result.cost:,.12g}"
    if not size:
        headline = "Consistent: nothing needs to be set aside."
    elif result.optimal:
        headline = f"Set aside {aside}. No smaller repair makes the rest consistent."
    else:
        headline = (
            f"Set aside {aside}. This is not proved to be the least: the search stopped at a "
            f"limit, having shown only that a repair costs at least {result.lower_bound:,.12g}."
        )
    if result.ercs:
        table = pair_table(result.constraints, result.ercs)
    else:
        rows = Lazy(result.observations, lambda o: [o.input, o.output, o.count, str(o.row or "")])
        table = Table(["Input", "Output", "Frequency", "Row"], rows, shown=bool(size))
    ranking = Listing([str(result.ranking)], f"One ranking that fits{' the rest' * bool(size)}:")
    return Document("Repair", [Paragraph(headline), table, ranking])


def _rankings(rankings: Sequence[Ranking], caption: str) -> list[Block]:
    ranks = [str(rank) for rank in range(1, len(rankings[0]) + 1)] if rankings else []
    return [Listing(Lazy(rankings, str), caption), _data(ranks, rankings)]


def _ranking_data(ranking: Ranking) -> Table:
    return _data(["Rank", "Constraint"], list(enumerate(ranking, 1)))


def _data(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> Table:
    return Table(header, rows, main=True, shown=False)
