"""Answers about what a system of tableaux can generate."""

from collections import Counter
from collections.abc import Sequence

from otsolve.model.results.typology import Bound, Contenders, Contest, Evaluation, TOrder, Typology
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
    Table,
    flattened,
)
from otsolve.render.views.evaluated import FROWN, Evaluated
from otsolve.render.views.implications import implications
from otsolve.render.views.languages import languages
from otsolve.render.views.tableaux import candidate_data
from otsolve.render.views.wording import counted, some_of

_MOST_WITHOUT_SUMMARY = 6


@view
def _(result: Typology) -> Document:
    return Document("Typology", list(languages(result)))


@view
def _(result: TOrder) -> Document:
    return Document("T-order", list(implications(result)))


@view
def _(result: Contenders) -> Document:
    contests = result.tableaux
    found = sum(len(contest.contenders) for contest in contests)
    profiles = sum(contest.profiles for contest in contests)
    candidates = counted(sum(contest.candidates for contest in contests), "candidate")
    headline = f"{found:,} of {candidates} can win under some ranking"
    headline += "." if profiles == found else f", or {profiles:,} if those that tie count as one."

    each = flattened(contests, lambda c: c.contenders, lambda c, n: [c.input, c.labels[n]])
    blocks: list[Block] = [
        Paragraph(headline),
        Table(["input", "contender"], each, main=True),
    ]
    if bounded := flattened(contests, lambda contest: contest.bounded, _bound):
        header = ["input", "candidate", "bounding", "by"]
        others = sum(contest.candidates for contest in contests) - found
        which = "These" if len(bounded) == others else f"{len(bounded):,} of the {others:,} that"
        blocks.append(Table(header, bounded, f"{which} can never win:", labels=2))
    return Document("Contenders", blocks)


def _bound(contest: Contest, bound: Bound) -> list[Cell]:
    kind = "simple" if len(bound.bounders) == 1 else "collective"
    return [
        contest.input,
        contest.labels[bound.candidate],
        f"{kind}, given the a priori rankings" if bound.a_priori else kind,
        ", ".join(contest.labels[bounder] for bounder in bound.bounders),
    ]


@view
def _(result: Evaluation) -> Document:
    tableaux, evaluated = result.tableaux, Evaluated(result)
    blocks: list[Block] = [Paragraph(_fit(result))]
    if result.weights is None:
        blocks.append(Listing([str(result.order)], "Ranking:"))
    if len(tableaux) > _MOST_WITHOUT_SUMMARY:
        blocks.append(
            Table(["input", "winner"], list(zip(tableaux.inputs, result.winners, strict=True)))
        )
    wrong = set(result.errors)
    wrong_first = sorted(range(len(tableaux)), key=lambda n: tableaux.inputs[n] not in wrong)
    blocks.append(Series(Lazy(wrong_first, evaluated.table), "tableaux"))

    more: dict[str, Sequence[Cell]] = {"wins": evaluated.wins.tolist()}
    if result.weights is None:
        names = [*tableaux.constraints, None]
        more["fatal"] = Lazy(result.fatal, names.__getitem__)
    else:
        more["penalty"] = result.penalties
    return Document("Tableaux", [*blocks, candidate_data(tableaux, more)])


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
    if tied := [tableaux.inputs[tableau] for tableau, count in winning.items() if count > 1]:
        fit += f" Winners tie for {counted(len(tied), 'input')}: {some_of(tied)}."
    return fit
