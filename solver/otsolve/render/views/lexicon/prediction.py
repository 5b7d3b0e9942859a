"""Views of what a learned grammar makes of words that it was not given."""

from collections.abc import Sequence

from otsolve.model.results.lexicon.ur import (
    HeldOutWord,
    Pronunciation,
    UrValidation,
    WordPredictions,
)
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Paragraph, Table
from otsolve.render.views.wording import counted, some_of

_UNLIKELY = 0.001


@view
def _(result: WordPredictions) -> Document:
    firsts = {form.input: form for form in reversed(result.predictions)}
    likely = [f for f in result.predictions if f.predicted >= _UNLIKELY or f is firsts[f.input]]
    caption = f"Forms under {_UNLIKELY:g} are left out" * (len(likely) < len(result.predictions))
    header = ["word", "output", "from", "probability"]
    blocks = [
        Table(header, _pronunciations(likely), caption, labels=3),
        Table(header, _pronunciations(result.predictions), main=True, labels=3, shown=False),
    ]
    if result.stems:
        rows = [(stem.meaning, f"/{stem.ur}/", stem.probability) for stem in result.stems]
        blocks.append(Table(["stem", "UR", "probability"], rows, "Possible URs", labels=2))
    return Document("Predictions", blocks)


@view
def _(result: UrValidation) -> Document:
    right = {form.word for form in result.words if form.output == form.likeliest}
    header = ["word", "heard", "likeliest", "from", "observed", "predicted", "fold"]
    blocks: list[Block] = [
        Paragraph(
            f"{result.correct:,} of {counted(result.tested, 'held-out word')} right "
            f"({result.correct / result.tested:.1%}), in {counted(result.folds, 'fold')}. "
            f"Log likelihood {result.log_likelihood:z,.3f}."
        )
    ]
    if wrong := [form for form in result.words if form.word not in right]:
        blocks.append(Table(header, _held_out(wrong), "The words that were wrong", labels=4))
    if result.untested:
        names = some_of(result.untested)
        blocks.append(Paragraph(f"Not held out, since a morpheme would go unheard: {names}."))
    blocks.append(Table(header, _held_out(result.words), main=True, labels=4, shown=False))
    return Document("Held-out words", [*blocks, *map(Paragraph, result.notes)])


def _pronunciations(forms: Sequence[Pronunciation]) -> list[list[Cell]]:
    return [[form.input, form.output, form.ur, form.predicted] for form in forms]


def _held_out(forms: Sequence[HeldOutWord]) -> list[list[Cell]]:
    return [[f.word, f.output, f.likeliest, f.ur, f.observed, f.predicted, f.fold] for f in forms]
