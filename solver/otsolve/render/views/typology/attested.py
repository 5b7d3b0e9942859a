"""A typology beside the attested languages: what it misses, and what it predicts in excess."""

from collections.abc import Iterator
from dataclasses import replace

from otsolve.model.results.typology import Attestation, AttestedTypology, Typology
from otsolve.render.describe import view
from otsolve.render.document import Block, Document, Paragraph, Series, Table
from otsolve.render.views.comparative import pair_table
from otsolve.render.views.typology.languages import headline, language_blocks, numbers
from otsolve.render.views.wording import counted, some_of


@view
def _(result: AttestedTypology) -> Document:
    whole = Typology(result.constraints, result.inputs, result.languages, True, hasse=result.hasse)
    names: dict[int, list[str]] = {}
    for each in result.attested:
        for position in each.languages:
            names.setdefault(position, []).append(each.name)
    marks = [("attested", {n: some_of(some) for n, some in names.items()})] if names else []
    if result.observed:
        marks.append(("fits", dict.fromkeys(result.observed.languages, "yes")))
    blocks: list[Block] = [Paragraph(" ".join([headline(whole), *_findings(result)]))]
    blocks += _mismatches(result)
    excluded = [each for each in (*result.attested, result.observed) if each and each.conflict]
    conflicts = Series([_conflict(result, each) for each in excluded], "conflicts")
    return Document("Typology", [*blocks, *language_blocks(whole, marks, [conflicts])])


def _findings(result: AttestedTypology) -> Iterator[str]:
    if attested := result.attested:
        predicted = sum(bool(each.languages) for each in attested)
        yield f"It predicts {predicted:,} of {counted(len(attested), 'attested language')}."
    if result.observed:
        fitting = result.observed.languages
        verb = "fit" if len(fitting) > 1 else "fits"
        yield f"{numbers(fitting).capitalize() if fitting else 'None'} {verb} the data."


def _mismatches(result: AttestedTypology) -> Iterator[Paragraph]:
    if result.attested:
        missed = [each.name for each in result.attested if not each.languages]
        yield Paragraph(f"Attested and not predicted: {', '.join(missed) or 'none'}.")
        excess = numbers(result.unattested) if result.unattested else "none"
        yield Paragraph(f"Predicted and not attested: {excess}.")


def _conflict(result: AttestedTypology, language: Attestation) -> Table:
    pairs = language.conflict
    if len(pairs) == 1 and pairs[0].loser:
        cause = f"{pairs[0].winner} is harmonically bounded by {pairs[0].loser}"
    elif any(each.weights for each in result.languages):
        cause = "No weights let these winners beat these losers"
    else:
        cause = "These pairs are a ranking paradox"
    if len({(pair.input, pair.winner) for pair in pairs}) > len({pair.input for pair in pairs}):
        cause += " (where an input has several parses of one form, each choice fails)"
    caption = f"What excludes {language.name}. {cause}:"
    return replace(pair_table(result.constraints, pairs), caption=caption)
