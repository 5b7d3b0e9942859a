"""The definitions of constraints."""

from otsolve.model.results.definitions import Definitions
from otsolve.render.describe import view
from otsolve.render.document import Document, Listing, data_table


@view
def _(definitions: Definitions) -> Document:
    rows = [(each.name, each.meaning, each.notation) for each in definitions.constraints]
    lines = [
        f"{name}: one violation for each {meaning}."
        + f"  Written: {notation}" * (notation != name and notation not in meaning)
        for name, meaning, notation in rows
    ]
    return Document(
        "Constraints", [Listing(lines), data_table(("constraint", "meaning", "notation"), rows)]
    )
