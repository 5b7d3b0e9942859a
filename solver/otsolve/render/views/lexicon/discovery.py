"""The view of a paradigm table's analysis."""

from collections.abc import Iterator

from otsolve.model.project import Phonology
from otsolve.model.results.lexicon.discovery import Discovery
from otsolve.render.describe import view
from otsolve.render.document import Block, Document, Heading, Listing, Paragraph, Table
from otsolve.render.views.lexicon.entries import lexicon_table
from otsolve.render.views.wording import counted


@view
def _(found: Discovery) -> Document:
    phonology = found.project.phonology
    assert phonology
    forms = len(found.project.words)
    derived = f"{forms - len(found.exceptions):,} of the" if found.exceptions else "all"
    blocks: list[Block] = [
        lexicon_table(found.lexicon, main=True),
        Paragraph(f"From these URs the grammar derives {derived} {counted(forms, 'form')}."),
        Heading("Grammar"),
        *_grammar(found, phonology),
    ]
    if found.filled:
        rows = [(f.meaning, f.cell, f.form, f.probability) for f in found.filled]
        header = ["meaning", "cell", "form", "probability"]
        blocks += Heading("Blank cells"), Table(header, rows, labels=3)
    if found.exceptions:
        missed = [
            (e.meaning, e.cell, f"/{e.input}/", e.form, e.predicted) for e in found.exceptions
        ]
        header = ["meaning", "cell", "input", "form", "predicted"]
        blocks += Heading("Forms that are not derived"), Table(header, missed, labels=5)
    return Document("Paradigm analysis", blocks)


def _grammar(found: Discovery, phonology: Phonology) -> Iterator[Block]:
    changes = phonology.changes
    allowed = [f"change {feature} in {within}" for feature, within in changes.features.items()]
    allowed += [f"delete {changes.delete}"] * bool(changes.delete)
    allowed += [f"insert {changes.insert}"] * bool(changes.insert)
    if not allowed:
        yield Paragraph("No morpheme alternates, so there is nothing for constraints to decide.")
        return
    definitions = {c.name: c.definition for c in phonology.faithfulness}
    for c in phonology.markedness:
        definitions[c.name] = c.pattern + f", on the tier of {c.tier}" * bool(c.tier)
    heaviest = sorted(found.weights.items(), key=lambda entry: -round(entry[1], 3))
    rows = [(name, definitions[name], weight) for name, weight in heaviest]
    yield Table(["constraint", "definition", "weight"], rows, labels=2)
    if not found.converged:
        yield Paragraph("The weights have not converged.")
    yield Listing(allowed, "GEN may")
