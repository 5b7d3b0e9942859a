"""A report: the documents of its parts, each under a heading."""

from collections.abc import Iterator
from dataclasses import replace

from otsolve.model.results.report import Report
from otsolve.model.tableaux import Tableaux
from otsolve.render.describe import view, view_of
from otsolve.render.document import Block, Document, Heading, Paragraph

_HEADINGS = {
    "check": "Ranking",
    "basis": "Ranking conditions",
    "count": "Number of rankings",
    "evaluation": "Tableaux",
    "mixture": "Mixture of grammars",
    "maxent": "MaxEnt fit",
    "ur": "Underlying representations",
    "typology": "Factorial typology",
    "data": "Data",
}


@view
def _(report: Report) -> Document:
    return Document(report.title, list(_sections(report)), digest=True)


def _sections(report: Report) -> Iterator[Block]:
    if isinstance(report.data, Tableaux) and not report.data.frequencies.any():
        yield Paragraph(
            "No output is observed, so there is no grammar to learn (mark the winners in the "
            "file, or add --data FILE)."
        )
    for name, heading in _HEADINGS.items():
        if name in report.skipped:
            yield Heading(heading)
            yield Paragraph(f"Skipped: {report.skipped[name]}.")
        elif (part := getattr(report, name)) is not None:
            if name in ("count", "basis"):  # the first section has already given these
                part = replace(part, ties=(), unobserved=())
            yield Heading(heading)
            for block in view_of(part).blocks:
                yield replace(block, minor=True) if isinstance(block, Heading) else block
