"""A set of ERCs, as a comparative tableau."""

from otsolve.model.erc import ErcSet
from otsolve.render.describe import view
from otsolve.render.document import Document, Paragraph
from otsolve.render.views.comparative import comparative_table, erc_data
from otsolve.render.views.tableaux import declarations
from otsolve.render.views.wording import counted


@view
def _(data: ErcSet) -> Document:
    names, labels = data.constraints.names, data.labels
    return Document(
        "Comparative tableau",
        [
            Paragraph(f"{counted(len(data), 'ERC')} over {counted(len(names), 'constraint')}."),
            *declarations(data.constraints),
            comparative_table(
                names,
                data.ercs,
                ["ERC"],
                lambda n: [labels[n] if labels else n + 1],
                range(len(names)),
            ),
            erc_data(names, data.ercs, labels),
        ],
    )
