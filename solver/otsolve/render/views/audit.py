"""The faults of typed tableaux."""

from collections.abc import Iterator
from dataclasses import replace

from otsolve.model.results.audit import Audit, Forgotten, Impossible, Miscount
from otsolve.render.describe import view
from otsolve.render.document import (
    Block,
    Cell,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Table,
    data_table,
)
from otsolve.render.views.comparative import condition, pair_table
from otsolve.render.views.wording import counted, some_of


@view
def _(result: Audit) -> Document:
    return Document(
        "Audit", [Paragraph(_headline(result)), *_faults(result), *_caveats(result), _data(result)]
    )


def _headline(result: Audit) -> str:
    if result.passed:
        missing = "no candidate that matters to a winner is missing"
        return f"No faults: the marks are right, and {missing}."
    found = [
        counted(len(some), noun)
        for some, noun in (
            (result.miscounted, "miscounted cell"),
            (result.impossible, "impossible candidate"),
            (result.forgotten, "forgotten candidate"),
        )
        if some
    ]
    fit = "" if result.consistent else "No ranking makes every winner win."
    return f"Found {', '.join(found)}. {fit}".strip() if found else fit


def _faults(result: Audit) -> Iterator[Block]:
    def miscount(cell: Miscount) -> list[Cell]:
        marks = f"{cell.typed:g}", f"{cell.counted:g}"
        return [
            cell.input,
            cell.candidate,
            cell.constraint,
            *marks,
            cell.parse,
            str(cell.row or ""),
        ]

    def impossible(typed: Impossible) -> str:
        row = f" (row {typed.row})" if typed.row else ""
        return f"{typed.input} → {typed.candidate}{row}: {typed.reason}"

    def forgotten(rival: Forgotten) -> list[Cell]:
        return [rival.input, rival.winner, rival.candidate, _effect(result, rival)]

    if result.miscounted:
        header = ["input", "candidate", "constraint", "typed", "should be", "read as", "row"]
        yield Table(header, Lazy(result.miscounted, miscount), "Miscounted marks:")
    if result.impossible:
        yield Listing(Lazy(result.impossible, impossible), "Impossible candidates:")
    if result.forgotten:
        header = ["input", "winner", "forgotten", "effect"]
        yield Table(header, Lazy(result.forgotten, forgotten), "Forgotten candidates:")
    if result.conflict:
        caption = "With the right marks these cannot hold, so nothing forgotten was sought:"
        yield replace(pair_table(result.constraints, result.conflict), caption=caption)


def _effect(result: Audit, rival: Forgotten) -> str:
    needs = condition(rival.erc, result.constraints)
    if rival.threat == "ties":
        return "ties with the winner"
    if rival.threat == "changes-ranking":
        return f"adds {needs}"
    if rival.erc.w:
        return f"beats the winner, since the tableaux rule out {needs}"
    return "beats the winner, which it harmonically bounds"


def _caveats(result: Audit) -> Iterator[Paragraph]:
    for names, sentence in (
        (result.undeclared, "Not in the project, and so neither checked nor ranked"),
        (result.untyped, "Not in the tableaux, but ranked with the rest"),
        (result.unobserved, "With no winner that GEN makes, and so checked only for marks"),
    ):
        if names:
            yield Paragraph(f"{sentence}: {some_of(names)}.")


def _data(result: Audit) -> Table:
    rows: list[tuple[Cell, ...]] = []
    for cell in result.miscounted:
        detail = f"{cell.constraint} is {cell.counted:g}, not {cell.typed:g}"
        rows.append(("miscounted", cell.input, cell.candidate, detail))
    rows += [("impossible", i.input, i.candidate, i.reason) for i in result.impossible]
    rows += [("forgotten", f.input, f.candidate, _effect(result, f)) for f in result.forgotten]
    return data_table(["fault", "input", "candidate", "detail"], rows)
