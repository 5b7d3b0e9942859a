"""Views of learned lexicons, of the rich-base test, and of predictions for new words."""

from collections.abc import Iterator, Sequence

from otsolve.model.results.ur import Morpheme, Pronunciation, RichBase, UrFit, WordPredictions
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Heading, Paragraph, Table
from otsolve.render.views.maxent import convergence
from otsolve.render.views.maxent_plots import observed_against_predicted
from otsolve.render.views.selection import described, predictions_table
from otsolve.render.views.wording import counted, some_of

_UNLIKELY = 0.001


@view
def _(fit: UrFit) -> Document:
    lexical = {ur.constraint for morpheme in fit.lexicon for ur in morpheme.urs}
    grammar = [(name, weight) for name, weight in fit.weights.items() if name not in lexical]
    likely = [form for form in fit.predictions if form.frequency or form.predicted >= _UNLIKELY]
    changes = f", by the changes {some_of(fit.changes)}" if fit.changes else ""
    blocks: list[Block] = [
        convergence(fit.converged, fit.certificate),
        Paragraph(f"Prior: {described(fit.prior, len(fit.weights) - len(fit.prior.fixed))}."),
        Paragraph(f"{counted(fit.candidates, 'candidate')}{changes}."),
        Paragraph(f"Log likelihood {fit.log_likelihood:z,.3f}, objective {fit.objective:z,.3f}."),
        *map(Paragraph, fit.notes),
        Heading("Grammar"),
        Table(["constraint", "weight"], sorted(grammar, key=lambda row: -round(row[1], 3))),
        Heading("Lexicon"),
        *_lexicon(fit.lexicon),
        Heading("Words"),
        predictions_table(likely),
        Heading("Richness of the base"),
        *_verdict(fit.rich_base),
        observed_against_predicted(fit.predictions),
    ]
    return Document("UR learning", blocks)


@view
def _(base: RichBase) -> Document:
    rows = [(m.input, m.output, m.predicted) for m in base.mappings]
    caption = "The likeliest output of each input"
    mappings = Table(["input", "output", "probability"], rows, caption, main=True, labels=2)
    return Document("Richness of the base", [*_verdict(base), mappings])


@view
def _(result: WordPredictions) -> Document:
    likely = [form for form in result.predictions if form.predicted >= _UNLIKELY]
    caption = f"Forms under {_UNLIKELY:g} are left out" * (len(likely) < len(result.predictions))
    header = ["word", "output", "from", "probability"]
    blocks = [
        Table(header, _pronunciations(likely), caption, labels=3),
        Table(header, _pronunciations(result.predictions), main=True, labels=3, shown=False),
    ]
    return Document("Predictions", blocks)


def _pronunciations(forms: Sequence[Pronunciation]) -> list[list[Cell]]:
    return [[form.input, form.output, form.ur, form.predicted] for form in forms]


def _lexicon(lexicon: Sequence[Morpheme]) -> Iterator[Table]:
    """The URs, then each word's choice among them. The two are one table for a spreadsheet."""
    urs = [(m.meaning, f"/{ur.form}/", ur) for m in lexicon for ur in m.urs]
    rows: list[list[Cell]] = [[*names, ur.weight, ur.probability] for *names, ur in urs]
    yield Table(["morpheme", "UR", "weight", "mean probability"], rows, labels=2)
    rows = [
        [m.meaning, word, f"/{ur.form}/", round(ur.contexts[word], 3)]
        for m in lexicon
        if len(m.urs) > 1
        for word in m.urs[0].contexts
        for ur in m.urs
    ]
    if rows:
        caption = "The choice of UR in each word"
        yield Table(["morpheme", "word", "UR", "probability"], rows, caption, labels=3)
    rows = [[*names, ur.weight, *context] for *names, ur in urs for context in ur.contexts.items()]
    header = ["morpheme", "UR", "weight", "word", "probability"]
    yield Table(header, rows, "Lexicon", main=True, labels=2, shown=False)


def _verdict(base: RichBase) -> Iterator[Block]:
    tried = f"{'all' if base.complete else 'a sample of'} {counted(len(base.mappings), 'input')}"
    if not base.gaps:
        yield Paragraph("Every markedness constraint is violated by some word: no gap to test.")
        return
    if base.restrictive:
        yield Paragraph(f"Passed on {tried}: the grammar keeps every gap in the data.")
    else:
        leaks = [gap.constraint for gap in base.gaps if gap.probability >= base.threshold]
        yield Paragraph(
            f"FAILED on {tried}: no word violates {some_of(leaks)}, but a new word could. "
            "A greater product of σ² and bias makes the grammar more restrictive."
        )
    rows = [(gap.constraint, gap.input, gap.output, gap.probability) for gap in base.gaps]
    yield Table(["never violated", "worst input", "violator", "probability"], rows, labels=3)
