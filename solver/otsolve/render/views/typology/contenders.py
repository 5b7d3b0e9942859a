"""The candidates that can win, and what bounds the rest."""

from otsolve.model.results.typology import Bound, Contenders, Contest
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Paragraph, Table, flattened
from otsolve.render.views.wording import counted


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
