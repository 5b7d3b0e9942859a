"""Tableaux as a Praat OTGrammar, and their frequencies as a PairDistribution."""

from collections.abc import Iterator, Sequence

import numpy as np

from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, require

_LOWEST, _STEP = 100, 10  # five times the noise that Praat adds to a ranking value by default
_MOST = 2**15 - 1


def to_grammar(tableaux: Tableaux, ranking: Sequence[str] | None = None) -> bytes:
    """An OTGrammar whose ranking values follow ``ranking``, or are all equal."""
    constraints = tableaux.constraints
    values = [_LOWEST] * len(constraints)
    if ranking is not None:
        require(len(ranking) == len(constraints), "ranking", "a ranking of all the constraints")
        for height, column in enumerate(reversed(constraints.columns(ranking, "ranking"))):
            values[column] += _STEP * height
    return with_values(tableaux, values, "<OptimalityTheory>")


def with_values(tableaux: Tableaux, values: Sequence[float], strategy: str) -> bytes:
    """An OTGrammar with a ranking value for each column, under the line of a decision strategy."""
    lines = [strategy, "0 ! leak", *_constraints(tableaux, values), *_tableaux(tableaux)]
    return _file("OTGrammar 2", lines)


def require_whole_numbers(tableaux: Tableaux, program: str = "Praat", most: int = _MOST) -> None:
    """Refuse violations that a program cannot hold."""
    marks = tableaux.dense
    for candidate, column in np.argwhere((marks != marks.round()) | (abs(marks) > most))[:1]:
        raise InputError(
            f"{tableaux.place(candidate)}: {program} cannot hold {marks[candidate, column]:g} "
            f"violations, only whole numbers up to {most:,} (write .csv, .xlsx or .json)"
        )


def to_distribution(tableaux: Tableaux, ranking: Sequence[str] | None = None) -> bytes:
    """A PairDistribution with a pair for each observed form.

    Praat learns from a pair only if it has the whole label of a candidate. So a form is given as
    its best parse under ``ranking``, or else as the one with the fewest violations.
    """
    forms, marks = tableaux.forms, tableaux.dense
    if not forms.frequencies.any():
        raise InputError("no form is observed, so there are no pairs (mark winners or give --data)")
    if ranking is None:
        marks = marks.sum(axis=1, keepdims=True)
    else:
        marks = marks[:, tableaux.constraints.columns(ranking, "ranking")]
    pairs = []
    for form in np.flatnonzero(forms.frequencies).tolist():
        parse = min(forms.parses(form).tolist(), key=lambda parse: marks[parse].tolist())
        labels = tableaux.inputs[forms.tableau[form]], tableaux.parse_labels[parse]
        pairs.append(f"{' '.join(map(_string, labels))} {float(forms.frequencies[form])!r}")
    return _file("PairDistribution", [f"{len(pairs)} pairs", *pairs])


def _file(kind: str, lines: list[str]) -> bytes:
    opening = 'File type = "ooTextFile"', f'Object class = "{kind}"', ""
    return "\n".join([*opening, *lines, ""]).encode(errors="replace")


def _constraints(tableaux: Tableaux, values: Sequence[float]) -> Iterator[str]:
    constraints = tableaux.constraints
    yield f"{len(constraints)} constraints"
    for number, (name, value) in enumerate(zip(constraints, values, strict=True), 1):
        yield f"constraint [{number}]: {_string(name)} {value} {value} 1"
    yield f"\n{len(constraints.a_priori)} fixed rankings"
    for pair in constraints.a_priori:
        yield f"   {constraints.index(pair.higher) + 1} {constraints.index(pair.lower) + 1}"


def _tableaux(tableaux: Tableaux) -> Iterator[str]:
    require_whole_numbers(tableaux)
    yield f"\n{len(tableaux)} tableaus"
    marks = tableaux.dense.astype(np.int64)
    for number, (label, span) in enumerate(zip(tableaux.inputs, tableaux.spans, strict=True), 1):
        yield f"input [{number}]: {_string(label)} {len(span)}"
        for place, candidate in enumerate(span, 1):
            counts = " ".join(map(str, marks[candidate].tolist()))
            yield f"   candidate [{place}]: {_string(tableaux.parse_labels[candidate])} {counts}"


def _string(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
