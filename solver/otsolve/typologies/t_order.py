"""T-orders (Anttila and Andrus 2006): the implicational universals of a typology."""

import numpy as np

from otsolve.model.bits import lowest, pack
from otsolve.model.project import Project
from otsolve.model.results.typology import Implication, TOrder
from otsolve.model.tableaux import Tableaux
from otsolve.typologies.declared import contender_tableaux
from otsolve.typologies.factorial import factorial_typology


def t_order(tableaux: Tableaux | Project, *, overt: bool = False) -> TOrder:
    """For each mapping that some language has, the mappings that come with it in all of them.

    A mapping pairs an input with a candidate or, with ``overt``, with an overt form.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict(["*Coda", "*CC", "Max"], {
    ...     "at": {"at": [1, 0, 0], "a": [0, 0, 1]},
    ...     "ast": {"ast": [1, 1, 0], "a": [0, 0, 2]}})
    >>> order = t_order(tableaux).mappings
    >>> [(m.output, order[i].output) for m in order for i in m.implies]
    [('a', 'a'), ('ast', 'at')]
    """
    tableaux = contender_tableaux(tableaux)
    table, profiles, counts = factorial_typology(tableaux)
    key = tableaux.forms.first[tableaux.forms.of] if overt else np.arange(len(tableaux.outputs))
    mappings_of = [sorted(set(key[tied].tolist())) for tied in table.candidates]
    languages_of: dict[int, int] = {}  # for each mapping, a bit for each language that has it
    for tableau, winners in enumerate(profiles.T):
        own = np.arange(table.starts[tableau], table.starts[tableau + 1])
        for profile, languages in zip(own.tolist(), pack(winners == own[:, None]), strict=True):
            for mapping in mappings_of[profile] if languages else ():
                languages_of[mapping] = languages_of.get(mapping, 0) | languages
    position = {mapping: i for i, mapping in enumerate(sorted(languages_of))}

    def implication(mapping: int) -> Implication:
        # Whatever a mapping implies is true of any one language that has it.
        mine = languages_of[mapping]
        implied = [
            position[other]
            for profile in profiles[lowest(mine)].tolist()
            for other in mappings_of[profile]
            if mine & languages_of[other] == mine and other != mapping
        ]
        output = tableaux.outputs[mapping] if overt else tableaux.label(mapping)
        label = tableaux.inputs[tableaux.tableau_of[mapping]]
        return Implication(label, output, mine.bit_count(), tuple(implied))

    return TOrder(len(counts), tuple(map(implication, position)))
