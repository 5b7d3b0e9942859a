"""The view of a lexicon with a strict ranking, or of the words that allow none."""

from collections.abc import Iterator, Sequence

from otsolve.model.results.lexicon.ur_solution import SharedFeatures, UrSegment, UrSolution
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Heading, Paragraph, Table
from otsolve.render.views.lexicon.entries import lexicon_table
from otsolve.render.views.wording import counted

_SPACE = (
    "The URs tried have what some allomorph has at each place, with any values of the features "
    "that may change. URs listed under [urs] are tried in place of those."
)


@view
def _(solution: UrSolution) -> Document:
    if not solution.consistent:
        return Document("Conflict", list(_conflict(solution)))
    blocks: list[Block] = [
        lexicon_table(solution.lexicon, main=True),
        Paragraph("Every word wins with these URs, under this ranking:"),
        Paragraph(str(solution.ranking)),
        Paragraph("Of the solutions with no needless tie, none has faithfulness lower."),
    ]
    if ties := solution.ties:
        rows = [(tie.input, tie.winner, ", ".join(tie.rivals)) for tie in ties]
        caption = f"Ties are left in {counted(len(ties), 'word')} (add a constraint that decides):"
        blocks.append(Table(["word", "form", "tied with"], rows, caption))
    blocks += [Heading("What every solution shares"), *_shared(solution.shared), Paragraph(_SPACE)]
    return Document("URs and a ranking", blocks)


def _conflict(solution: UrSolution) -> Iterator[Block]:
    words = solution.conflict
    yield Paragraph("Inconsistent: no ranking fits the words, with one UR for each morpheme.")
    caption = f"These {len(words):,} words cannot all win, though any fewer can:"
    yield Table(
        ["word", "form", "row"],
        [(word.meaning, word.form, str(word.row or "")) for word in words],
        caption if len(words) > 1 else "This word can never win:",
        main=True,
    )
    yield from map(Paragraph, solution.notes)
    if not solution.notes:
        yield Paragraph(
            "A constraint may be missing, or the pattern may be opaque or have exceptions "
            "(otsolve ur learn allows those)."
        )
    yield Paragraph(_SPACE)


def _shared(lexicon: Sequence[SharedFeatures]) -> Iterator[Block]:
    unsettled = [entry for entry in lexicon if any(s.alternatives for s in entry.segments)]
    if not unsettled:
        yield Paragraph("Every solution has just these URs.")
        return
    rows: list[list[Cell]] = [
        [entry.meaning, _pattern(entry, place), _features(segment), ", ".join(segment.free)]
        for entry in unsettled
        for place, segment in enumerate(entry.segments)
        if segment.alternatives
    ]
    caption = "Solutions differ only in the segments between braces:"
    yield Table(["morpheme", "UR", "shared there", "free"], rows, caption, labels=2)


def _pattern(entry: SharedFeatures, place: int) -> str:
    """A UR, with all that may stand in one of its places."""
    spelled = [segment.segment for segment in entry.segments]
    spelled[place] = f"{{{', '.join([spelled[place], *entry.segments[place].alternatives])}}}"
    return f"/{''.join(spelled)}/"


def _features(segment: UrSegment) -> str:
    return " ".join(
        f"{value}{name}" if value in ("+", "-", "0") else f"{name}={value}"
        for name, value in segment.shared.items()
    )
