"""Derivations in Harmonic Serialism, and the languages that they make."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import fields, replace

from otsolve.model.results.ranking import Basis
from otsolve.model.results.serial import Derivation, Derivations, SerialBasis, SerialTypology
from otsolve.model.results.typology import Typology
from otsolve.render.describe import view, view_of
from otsolve.render.document import (
    Block,
    Cell,
    Document,
    Lazy,
    Listing,
    Paragraph,
    Series,
    data_table,
    flattened,
)
from otsolve.render.views.wording import counted, some_of

_STOPPED = (
    "Stopped at a limit, with only some derivations considered. Every ranking that meets these "
    "conditions fits, but others may fit too (add a priori rankings, or narrow [changes])."
)


@view
def _(result: Derivations) -> Document:
    def row(numbered: tuple[int, Derivation], step: tuple[int, str]) -> list[Cell]:
        return [numbered[0], numbered[1].input, *step]

    numbered = list(enumerate(result.derivations, 1))
    rows = flattened(numbered, lambda each: list(enumerate(each[1].steps, 1)), row)
    return Document(
        "Derivations",
        [
            Listing(Lazy(result.derivations, str), " ".join(_findings(result))),
            *(b for b in view_of(result.evaluation).blocks if isinstance(b, Listing | Series)),
            data_table(["derivation", "input", "step", "form"], rows),
        ],
    )


def _findings(result: Derivations) -> Iterator[str]:
    inputs = counted(len(result.winners), "input")
    if errors := result.errors:
        wrong = f"{len(errors):,} of {inputs}: {some_of(errors)}"
        yield f"An observed output is not derived for {wrong}."
    elif result.observed:
        yield f"Every observed output is derived, for {inputs}."
    else:
        yield f"The derivations of {inputs}."
    if undecided := result.undecided:
        yield (
            f"The order within a stratum decides {counted(len(undecided), 'input')}, so all that "
            f"can be derived is listed: {some_of(undecided)}."
        )
    listed = Counter(derivation.input for derivation in result.derivations)
    if tied := [name for name, number in listed.items() if number > 1 and name not in undecided]:
        yield f"Changes tie for {counted(len(tied), 'input')}: {some_of(tied)}."
    if not result.complete:
        yield "Every output is listed, but not every order of the changes that lead to it."


@view
def _(result: SerialBasis) -> Document:
    known = {field.name: getattr(result, field.name) for field in fields(Basis)}
    if result.complete:
        return view_of(Basis(**known))
    document = view_of(replace(Basis(**known), exhaustive=True))
    return replace(document, blocks=[Paragraph(_STOPPED), *document.blocks])


@view
def _(result: SerialTypology) -> Document:
    document = view_of(Typology(**vars(result)))
    return replace(document, blocks=[*document.blocks, *_telling_apart(result)])


def _telling_apart(result: SerialTypology) -> Iterator[Block]:
    """The derivations in which languages with the same outputs differ."""
    alike: dict[tuple[str, ...], list[int]] = {}
    for position, language in enumerate(result.languages):
        alike.setdefault(language.winners, []).append(position)
    lines = []
    for positions in alike.values():
        for derivations in zip(*(result.languages[n].derivations for n in positions), strict=True):
            if len(set(derivations)) > 1:
                lines += sorted(zip(positions, map(str, derivations), strict=True))
    if lines:
        yield Listing(
            [f"{position + 1}. {text}" for position, text in lines],
            "Some languages reach the same outputs by different steps (--overt joins them):",
        )
    yield Paragraph(
        "Where changes tie and lead to different outputs, each is a language, and the ranking "
        "counts for each."
    )
