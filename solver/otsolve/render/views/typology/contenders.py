"""The candidates that can win, and what bounds the rest."""

from otsolve.model.results.typology import Bound, Contenders, Contest
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Paragraph, Table, flattened
from otsolve.render.views.wording import counted

_BOUNDING = (
    "A candidate is harmonically bounded by a rival that beats it under every ranking, and "
    "collectively bounded by rivals of which one or another does."
)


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
        header = ["input", "candidate", "is", "by"]
        others = sum(contest.candidates for contest in contests) - found
        caption = f"{counted(others, 'candidate')} can never win"
        caption += ":" if len(bounded) == others else f". Here is what bounds {len(bounded):,}:"
        blocks += [Table(header, bounded, caption, labels=2), Paragraph(_BOUNDING)]
    return Document("Contenders", blocks)


def _bound(contest: Contest, bound: Bound) -> list[Cell]:
    kind = "harmonically bounded" if len(bound.bounders) == 1 else "collectively bounded"
    return [
        contest.input,
        contest.labels[bound.candidate],
        f"{kind}, given the a priori rankings" if bound.a_priori else kind,
        " and ".join(contest.labels[bounder] for bounder in bound.bounders),
    ]
