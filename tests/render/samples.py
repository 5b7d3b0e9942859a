"""Small systems that the tests of several back ends share."""

import random
import re

import otsolve
from otsolve import Erc, ErcSet, Tableaux
from otsolve.model.results.typology import Typology
from otsolve.render.backends.terminal import to_text
from otsolve.render.describe import describe
from otsolve.render.views.ranking.hasse import hasse_graph

AWKWARD = [
    "<C>",
    "*V:",
    "-se",
    "=clitic",
    "a_b & c",
    "$x$",
    r"\s{x}",
    "[pa]",
    "50%#1",
    "a--b",
    "'ta\"",
    "&lt;",
    "~^|",
    "ʔaŋ.ʃə",
]
"""Labels that mean something to HTML, LaTeX, DOT, matplotlib or a spreadsheet."""


def awkward_tableaux(labels=AWKWARD):
    """Each label names a constraint, an input and a candidate. The constraints form a chain."""
    size = len(labels)
    unit = [[int(row == column) for column in range(size)] for row in range(size)]
    inputs = {labels[n]: {labels[n]: unit[n + 1], labels[n + 1]: unit[n]} for n in range(size - 1)}
    return Tableaux.from_dict(labels, inputs, winners={label: label for label in inputs})


def codas(**winners):
    return Tableaux.from_dict(
        ["NoCoda", "Max", "Dep"],
        {
            "tak": {"tak": [1, 0, 0], "ta": [0, 1, 0], "ta.kə": [0, 0, 1]},
            "pat": {"pat": [1, 0, 0], "pa": [0, 1, 0], "pa.tə": [0, 0, 1]},
        },
        winners=winners,
    )


def evaluated(tableaux):
    return otsolve.evaluate(tableaux, ranking=tableaux.constraints.names)


def typology_of(tableaux, operation=otsolve.typology, **options):
    stream = operation(tableaux, **options)
    languages = tuple(stream)
    return Typology(tableaux.constraints.names, tableaux.inputs, languages, stream.complete)


def random_ercs(seed, size, count):
    """ERCs that some ranking satisfies."""
    rng = random.Random(seed)
    order = rng.sample(range(size), size)
    ercs = []
    while len(ercs) < count:
        erc = Erc.parse("".join(rng.choices("WLe", [1.5, 1.5, size - 3], k=size)))
        if erc.l and erc.holds(order):
            ercs.append(str(erc))
    return ErcSet.parse(*ercs)


def text_of(value, *, everything=False, width=0):
    return to_text(describe(value), everything=everything, width=width)


def rows_of(text):
    """The cells of each line of a ruled table."""
    return [
        [cell.strip() for cell in re.split("[│┊]", line)]
        for line in text.splitlines()
        if "│" in line
    ]


def graph_of(data, kind="skeletal"):
    ercs = [argument.erc for argument in otsolve.basis(data, kind=kind).ercs]
    return hasse_graph(data.constraints.names, ercs)
