"""otsolve's own JSON, which holds everything that tableaux and ERC sets can say.

Every later release reads every earlier version. A change that an earlier release would misread
raises ``VERSION``.
"""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from otsolve.model.constraints import Constraints, Domination
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.tableaux import Tableaux, Violations
from otsolve.runtime.errors import InputError, naming, suggestion
from otsolve.runtime.limits import enforce

VERSION = 1

# A shape is a type, a list of one shape, a tuple of alternatives, or a dict of keys, of which
# those that end in "?" may be left out. The key "*" stands for any key.
_NUMBER = (int, float)
_CANDIDATE = {
    "output": str,
    "violations": ([_NUMBER], {"*": _NUMBER}),
    "frequency?": _NUMBER,
    "hidden?": str,
}
_SHAPE = {
    "format?": str,
    "version?": _NUMBER,
    "constraints": {
        "names": [str],
        "abbreviations?": [str],
        "markedness?": [str],
        "faithfulness?": [str],
        "a_priori?": [{"higher": str, "lower": str}],
        "least_weights?": [_NUMBER],
    },
    "tableaux?": [{"input": str, "candidates": [_CANDIDATE]}],
    "ercs?": [str],
    "labels?": [str],
}
_KINDS = {str: "a string", int: "a number", list: "a list", dict: "an object"}


def to_native(data: Tableaux | ErcSet) -> bytes:
    """The JSON of some data. Sparse violations are objects that name the violated constraints."""
    constraints = asdict(data.constraints)
    if not data.constraints.least_weights:  # the first release refuses this key
        del constraints["least_weights"]
    document = {"format": "otsolve", "version": VERSION, "constraints": constraints}
    if isinstance(data, ErcSet):
        document |= {"ercs": list(map(str, data)), "labels": data.labels}
    else:
        candidates = list(_candidates(data))
        document["tableaux"] = [
            {"input": label, "candidates": candidates[span.start : span.stop]}
            for label, span in zip(data.inputs, data.spans, strict=True)
        ]
    return json.dumps(document, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def parse_native(text: str, source: str) -> Tableaux | ErcSet:
    """The data in some JSON."""
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{source}, row {error.lineno}, column {error.colno}"
        raise InputError(f"{place}: this is not valid JSON ({error.msg.lower()})") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: a value is too long or too deep (write it again)") from None
    with naming(source):
        version = document.get("version") if isinstance(document, dict) else None
        if isinstance(version, _NUMBER) and version != VERSION:
            raise InputError(
                f"this has version {version} of the format, and this release reads version "
                f"{VERSION} (upgrade otsolve)"
            )
        _check(document, _SHAPE, "the file")
        if ("ercs" in document) == ("tableaux" in document):
            raise InputError('the file needs either "tableaux" or "ercs" (give one)')
        a_priori = tuple(Domination(**pair) for pair in document["constraints"].pop("a_priori", ()))
        constraints = Constraints(**document["constraints"], a_priori=a_priori)
        if "tableaux" in document:
            return _tableaux(constraints, document["tableaux"])
        ercs = tuple(map(Erc.parse, document["ercs"]))
        return ErcSet(constraints, ercs, tuple(document.get("labels", ())))


def _candidates(tableaux: Tableaux) -> Iterator[dict[str, Any]]:
    violations, names = tableaux.violations, tableaux.constraints.names
    for candidate, frequency in enumerate(tableaux.frequencies.tolist()):
        if isinstance(violations, np.ndarray):
            counts: Any = list(map(_short, violations[candidate].tolist()))
        else:
            counts = {}
            for at in range(*violations.indptr[candidate : candidate + 2]):
                name = names[violations.indices[at]]
                counts[name] = _short(counts.get(name, 0) + float(violations.data[at]))
        row = {"output": tableaux.outputs[candidate], "violations": counts}
        if tableaux.hidden:
            row["hidden"] = tableaux.hidden[candidate]
        yield row | {"frequency": _short(frequency)} if frequency else row


def _short(number: float) -> float:
    return int(number) if number.is_integer() else number


def _check(value: Any, shape: Any, place: str) -> None:
    options = shape if isinstance(shape, tuple) else (shape,)
    kinds = [option if isinstance(option, type) else type(option) for option in options]
    if type(value) not in kinds:
        raise InputError(f"{place} is not {_KINDS[kinds[0]]} (make it one)")
    shape = options[kinds.index(type(value))]
    if shape == [_NUMBER] and set(map(type, value)) <= {*_NUMBER}:
        return  # the usual row of violations, in one step
    if isinstance(shape, dict):
        _check_keys(value, shape, place)
    elif isinstance(shape, list):
        for number, item in enumerate(value, 1):
            _check(item, shape[0], f"item {number} of {place}")


def _check_keys(value: dict[str, Any], shape: dict[str, Any], place: str) -> None:
    for key in shape:
        if key not in value and key[-1] not in "?*":
            raise InputError(f'{place} has no "{key}" (add it)')
    for key, item in value.items():
        if not (inner := shape.get(f"{key}?") or shape.get(key.rstrip("?")) or shape.get("*")):
            known = (name.rstrip("?") for name in shape)
            raise InputError(f'{place} has the unknown key "{key}"{suggestion(key, known)}')
        _check(item, inner, f'"{key}" in {place}')


def _tableaux(constraints: Constraints, tableaux: list[dict[str, Any]]) -> Tableaux:
    rows = [row for tableau in tableaux for row in tableau["candidates"]]
    try:
        return Tableaux(
            constraints,
            inputs=tuple(tableau["input"] for tableau in tableaux),
            starts=np.cumsum([0, *(len(tableau["candidates"]) for tableau in tableaux)]),
            outputs=tuple(row["output"] for row in rows),
            violations=_violations(constraints, rows),
            frequencies=np.array([row.get("frequency", 0) for row in rows], np.float64),
            hidden=tuple(row.get("hidden", "") for row in rows),
        )
    except OverflowError:
        raise InputError("a number is too large (use one under 1e308)") from None


def _violations(constraints: Constraints, rows: list[dict[str, Any]]) -> Violations:
    counts, shape = [row["violations"] for row in rows], (len(rows), len(constraints))
    for row, listed in zip(rows, counts, strict=True):
        if isinstance(listed, list) and len(listed) != len(constraints):
            raise InputError(
                f'candidate "{row["output"]}" has {len(listed)} violations for '
                f"{len(constraints)} constraints (give one for each)"
            )
    if all(isinstance(listed, list) for listed in counts):
        enforce("cells", shape[0] * shape[1], "the table of violations")
        return np.array(counts, np.float64).reshape(shape)
    from scipy.sparse import csr_array

    named = [c if isinstance(c, dict) else dict(zip(constraints, c, strict=True)) for c in counts]
    values = np.array([count for row in named for count in row.values()], np.float64)
    columns = np.array([constraints.index(name) for row in named for name in row], np.int64)
    return csr_array((values, columns, np.cumsum([0, *map(len, named)])), shape).sorted_indices()
