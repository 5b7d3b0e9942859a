"""An evaluation: what wins, under which grammar, and then the tableaux."""

from collections import Counter
from collections.abc import Iterator, Sequence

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
    Table,
)
from otsolve.render.views.comparative import conditions
from otsolve.render.views.evaluation.tableau import FROWN, TableauWriter
from otsolve.render.views.ranking.verdict import ONE_CHOICE, refutation
from otsolve.render.views.tableaux import candidate_data
from otsolve.render.views.wording import counted, some_of, stratified

_MOST_WITHOUT_SUMMARY = 6


@view
def _(result: Evaluation) -> Document:
    if result.refutation is not None:
        advice = Paragraph("To see the tableaux all the same, give a ranking or weights.")
        return Document("Conflict", [*refutation(result.refutation).blocks, advice])
    tableaux, writer = result.tableaux, TableauWriter(result)
    blocks: list[Block] = [Paragraph(" ".join(_findings(result))), *_grammar(result)]
    if len(tableaux) > _MOST_WITHOUT_SUMMARY and not result.probabilities:
        blocks.append(
            Table(["input", "winner"], list(zip(tableaux.inputs, result.winners, strict=True)))
        )
    wrong = set() if result.probabilities else set(result.errors)
    wrong_first = sorted(range(len(tableaux)), key=lambda n: tableaux.inputs[n] not in wrong)
    blocks.append(Series(Lazy(wrong_first, writer.table), "tableaux"))

    more: dict[str, Sequence[Cell]] = {"wins": writer.wins.tolist()}
    if result.weights is None:
        names = [*tableaux.constraints, None]
        more["fatal"] = Lazy(result.fatal, names.__getitem__)
    else:
        more["penalty"] = result.penalties
    if result.probabilities:
        more["probability"] = result.probabilities
    return Document("Tableaux", [*blocks, candidate_data(tableaux, more)])


def _grammar(result: Evaluation) -> Iterator[Block]:
    names = result.tableaux.constraints.names
    if result.weights is not None:
        yield Paragraph("Harmony is minus the weighted sum of violations.")
    elif result.conditions:
        caption = "The data require:" if result.inferred else "Ranking:"
        yield Listing(conditions(result.conditions, names), caption)
    elif result.eliminations and not result.strata:
        yield Paragraph("Nothing is ranked.")
    else:
        yield Listing([stratified(result.strata or [[name] for name in result.order])], "Ranking:")
    if not result.exhaustive:
        yield Paragraph(ONE_CHOICE)


def _findings(result: Evaluation) -> Iterator[str]:
    tableaux = result.tableaux
    size = counted(len(tableaux), "tableau", "tableaux")
    if result.probabilities:
        yield f"The probabilities under MaxEnt, in {size}."
        return
    if result.errors:
        wrong = f"{len(result.errors):,} of {size}: {some_of(result.errors)}"
        yield f"An observed output ({FROWN}) loses in {wrong}."
    elif tableaux.frequencies.any():
        verb = "can win" if result.undecided and not result.inferred else "wins"
        yield f"Every observed output {verb} ({HAND}), in {size}."
    else:
        yield f"The winners ({HAND}) of {size}."
    if undecided := set(result.undecided):
        inputs = counted(len(undecided), "input")
        cause = (
            f"The order within a stratum decides {inputs}"
            if result.strata
            else f"{'The data leave' if result.inferred else 'The ranking leaves'} {inputs} open"
        )
        yield f"{cause}, so all that can win are marked: {some_of(result.undecided)}."
    winning = Counter(tableaux.tableau_of[list(result.candidates)].tolist())
    several = [tableaux.inputs[tableau] for tableau, count in winning.items() if count > 1]
    if tied := [name for name in several if name not in undecided]:
        yield f"Winners tie for {counted(len(tied), 'input')}: {some_of(tied)}."
