"""A fitted MaxEnt grammar, as versioned JSON.

    {"format": "otsolve-grammar", "version": 1, "weights": {"Max": 2.5}, "prior": {"sigma2": 100}}

``prior`` has the fields of ``Prior`` and may be absent. JSON has no infinity, so null stands for no
variance and for no bound. A fit's own JSON has the same two keys, and is read as version 1.
"""

import json
import math
from collections import Counter
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from otsolve.formats.atomic import write_atomically
from otsolve.formats.text import name_of, naming, read_text
from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.runtime.errors import InputError, require, suggestion

FORMAT = "otsolve-grammar"
VERSION = 1
_NULL = {"sigma2": math.inf, "upper": math.inf, "lower": -math.inf}


def write_grammar(grammar: Grammar, path: str | Path) -> None:
    """Save a grammar, with every digit of its weights.

    >>> path = getfixture("tmp_path") / "grammar.json"
    >>> write_grammar(Grammar({"Max": 2.5}), path)
    >>> read_grammar(path)
    Grammar(weights={'Max': 2.5}, prior=None)
    """
    document = {"format": FORMAT, "version": VERSION, "weights": dict(grammar.weights)}
    if grammar.prior:
        document["prior"] = _finite(asdict(grammar.prior))
    write_atomically(path, f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())


def read_grammar(path: str | Path) -> Grammar:
    """Load a grammar that this or an earlier release saved."""
    text = read_text(path)
    with naming(name_of(path)):
        try:
            document = json.loads(text, parse_int=float, object_pairs_hook=_distinct)
        except json.JSONDecodeError as error:
            raise InputError(
                f"row {error.lineno}: this is not JSON: {error.msg} "
                "(save a grammar with `maxent fit --save`)"
            ) from None
        except RecursionError:
            document = None
        return _grammar(document)


def _grammar(document: Any) -> Grammar:
    if not (
        isinstance(document, dict)
        and document.get("format", FORMAT) == FORMAT
        and document.get("weights")
    ):
        raise InputError("this is not a grammar (save one with `maxent fit --save`)")
    if (version := document.get("version", VERSION)) != VERSION:
        raise InputError(
            f"this grammar has version {str(version).removesuffix('.0')}, and this release reads "
            f"version {VERSION} (upgrade otsolve)"
        )
    weights = _numbers(document["weights"], "weights")
    return Grammar(weights, _prior(document["prior"]) if document.get("prior") else None)


def _prior(given: Any) -> Prior:
    require(isinstance(given, dict), "prior", "an object")
    known = [field.name for field in fields(Prior)]
    settings: dict[str, Any] = {}
    for name, value in given.items():
        if name not in known:
            raise InputError(f'a prior has no "{name}"{suggestion(name, known)}')
        read = _numbers if name.endswith("_of") or name == "fixed" else _number
        settings[name] = read(value, name, _NULL.get(name.removesuffix("_of")))
    return Prior(**settings)


def _numbers(given: Any, field: str, null: float | None = None) -> dict[str, float]:
    require(isinstance(given, dict), field, 'an object such as {"Max": 2.5}')
    return {name: _number(value, f'"{name}" in {field}', null) for name, value in given.items()}


def _number(given: Any, field: str, null: float | None = None) -> float:
    if given is None and null is not None:
        return null
    require(isinstance(given, float) and math.isfinite(given), field, "a finite number")
    return float(given)


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for name, times in Counter(name for name, _ in pairs).items():
        if times > 1:
            raise InputError(f'"{name}" is given {times} times (keep one)')
    return dict(pairs)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _finite(item) for name, item in value.items()}
    return value if math.isfinite(value) else None
