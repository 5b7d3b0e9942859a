"""Mixtures of grammars: their weights, their conditions, and what each explains."""

from collections.abc import Mapping, Sequence

from otsolve.model.results.mixture import Attribution, Component, Cover, Hypotheses, Mixture
from otsolve.render.describe import view
from otsolve.render.document import Block, Cell, Document, Lazy, Listing, Paragraph, Table
from otsolve.render.views.comparative import condition
from otsolve.render.views.wording import counted


@view
def _(mixture: Mixture) -> Document:
    grammars, observations = mixture.grammars, mixture.observations
    total = sum(observation.count for observation in observations)
    summary = (
        f"The {mixture.method} method finds {counted(len(grammars), 'grammar')} in "
        f"{total:,.10g} observation{'s' * (total != 1)}."
    )
    if mixture.noise and mixture.method == "likelihood":
        summary += f" The rate of slips is {mixture.noise:.1%}."
    if not mixture.converged:
        summary += " More grammars would fit better (allow them with --max-grammars)."
    blocks: list[Block] = [Paragraph(summary), _grammars(grammars)]
    if mixture.sizes:
        odds = ", ".join(f"{s.grammars} ({s.probability:.1%})" for s in mixture.sizes)
        blocks.append(Paragraph(f"Probability of each number of grammars: {odds}."))
    if mixture.usage:
        rows = Lazy(
            mixture.usage, lambda u: [_noted(u.features) or "(none)", u.count, *_rounded(u.weights)]
        )
        blocks.append(
            Table(["group", "count", *_numbers(grammars)], rows, "Who uses which grammar")
        )
    return Document(
        "Mixture",
        [
            *blocks,
            *_unexplained(observations),
            *_conditions(grammars, mixture.constraints),
            _shares(grammars, observations),
        ],
    )


@view
def _(cover: Cover) -> Document:
    if not cover.grammars:
        reason = "No ranking produces any of the observations (otsolve contenders shows why)."
        return Document("Fewest grammars", [Paragraph(reason), *_unexplained(cover.observations)])
    found = f"{counted(len(cover.grammars), 'grammar')} can produce every observation"
    if not all(observation.possible for observation in cover.observations):
        found += " that any ranking can"
    bound = f". At least {cover.lower_bound} are needed (narrow the gap with more --effort)."
    return Document(
        "Fewest grammars",
        [
            Paragraph(found + (", and no fewer can." if cover.proven else bound)),
            _grammars(cover.grammars),
            *_unexplained(cover.observations),
            *_conditions(cover.grammars, cover.constraints),
            _shares(cover.grammars, cover.observations),
        ],
    )


@view
def _(hypotheses: Hypotheses) -> Document:
    grammars = hypotheses.grammars
    return Document(
        "Hypotheses", [_grammars(grammars), *_conditions(grammars, hypotheses.constraints)]
    )


def _grammars(grammars: Sequence[Component]) -> Table:
    rows: list[list[Cell]] = [[n, g.weight, str(g.ranking)] for n, g in enumerate(grammars, 1)]
    return Table(["grammar", "weight", "ranking"], rows, main=True)


def _conditions(grammars: Sequence[Component], constraints: Sequence[str]) -> list[Listing]:
    return [
        Listing(Lazy(grammar.ercs, lambda erc: condition(erc, constraints)), f"Grammar {n} needs")
        for n, grammar in enumerate(grammars, 1)
        if grammar.ercs
    ]


def _unexplained(observations: Sequence[Attribution]) -> list[Table]:
    missed = [observation for observation in observations if not any(observation.shares)]
    if not missed:
        return []
    missed.sort(key=lambda observation: observation.possible)
    rows = Lazy(missed, lambda o: [*_labels(o), "none of these" if o.possible else "no ranking"])
    return [Table(["input", "output", "features", "count", "produced by"], rows, "Unexplained")]


def _shares(grammars: Sequence[Component], observations: Sequence[Attribution]) -> Table:
    header = ["input", "output", "features", "count", *_numbers(grammars)]
    rows = Lazy(
        observations, lambda observation: [*_labels(observation), *_rounded(observation.shares)]
    )
    return Table(header, rows, "The share of each observation that each grammar explains", labels=2)


def _labels(observation: Attribution) -> list[Cell]:
    return [observation.input, observation.output, _noted(observation.features), observation.count]


def _rounded(shares: Sequence[float]) -> list[float]:
    return [round(share, 3) for share in shares]


def _noted(features: Mapping[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in features.items())


def _numbers(grammars: Sequence[Component]) -> list[str]:
    return [f"G{n + 1}" for n in range(len(grammars))]
