"""A fitted grammar, as versioned JSON: one of MaxEnt, or one of Stochastic OT or Noisy HG.

    {"format": "otsolve-grammar", "version": 1, "weights": {"Max": 2.5}, "prior": {"sigma2": 100}}
    {"format": "otsolve-grammar", "version": 1, "values": {"Max": 102}, "model": "ot", "noise": 2}

``prior`` has the fields of ``Prior`` and may be absent. JSON has no infinity, so null stands for no
variance and for no bound. The second kind has the fields of ``StochasticGrammar``. A fit's own JSON
has the same keys, and is read as version 1.
"""

import json
import math
from collections import Counter
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, TypeVar

from otsolve.formats.atomic import write_atomically
from otsolve.formats.reading import is_praat
from otsolve.formats.text import name_of, read_text
from otsolve.model.grammar import Grammar
from otsolve.model.prior import Prior
from otsolve.model.stochastic import NoiseVariant, StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, naming, require, suggestion

T = TypeVar("T")

FORMAT = "otsolve-grammar"
VERSION = 1
_NULL = {"sigma2": math.inf, "upper": math.inf, "lower": -math.inf}
_KINDS: dict[type, tuple[str, str]] = {
    Grammar: ("MaxEnt", "maxent"),
    StochasticGrammar: ("Stochastic OT or Noisy HG", "stochastic"),
}
"""What each kind of grammar is called, and the command that makes and uses it."""


def write_grammar(grammar: Grammar | StochasticGrammar, path: str | Path) -> None:
    """Save a grammar as JSON, with every digit of its weights or ranking values.

    >>> path = getfixture("tmp_path") / "grammar.json"
    >>> write_grammar(Grammar({"Max": 2.5}), path)
    >>> read_grammar(path)
    Grammar(weights={'Max': 2.5}, prior=None)
    """
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    if isinstance(grammar, StochasticGrammar):
        document |= asdict(grammar)
    else:
        document["weights"] = dict(grammar.weights)
        if grammar.prior:
            document["prior"] = _finite(asdict(grammar.prior))
    write_atomically(path, f"{json.dumps(document, ensure_ascii=False, indent=2)}\n".encode())


def write_praat_grammar(
    grammar: Grammar | StochasticGrammar, tableaux: Tableaux, path: str | Path
) -> tuple[str, ...]:
    """Save tableaux with a grammar's values and decision strategy, and return what changed."""
    from otsolve.formats.praat.strategies import to_strategy

    with naming(str(path)):
        content, notes = to_strategy(tableaux, grammar)
    write_atomically(path, content)
    return notes


def read_grammar(path: str | Path) -> Grammar:
    """Load a MaxEnt grammar that Praat, or this or an earlier release, saved."""
    return _read(path, Grammar)


def read_stochastic_grammar(path: str | Path) -> StochasticGrammar:
    """Load a grammar of Stochastic OT or Noisy HG, as JSON or as Praat's OTGrammar.

    >>> path = getfixture("tmp_path") / "grammar.json"
    >>> write_grammar(StochasticGrammar({"Max": 2.5}, "hg"), path)
    >>> read_stochastic_grammar(path).values
    {'Max': 2.5}
    """
    return _read(path, StochasticGrammar)


def read_any_grammar(path: str | Path, command: str = "stochastic") -> Grammar | StochasticGrammar:
    """Load a grammar of either kind. An error names ``command`` as the one that saves them."""
    text = read_text(path)
    if is_praat(text):
        from otsolve.formats.praat.strategies import parse_strategy

        return parse_strategy(text, name_of(path))
    with naming(name_of(path)):
        return _parse(text, f"`{command} fit --save`")


def _read(path: str | Path, kind: type[T]) -> T:
    grammar = read_any_grammar(path, _KINDS[kind][1])
    if not isinstance(grammar, kind):
        name, command = _KINDS[type(grammar)]
        raise InputError(
            f"{name_of(path)}: this is a grammar of {name} (use it with `otsolve {command}`)"
        )
    return grammar


def _parse(text: str, saving: str) -> Grammar | StochasticGrammar:
    try:
        document = json.loads(text, parse_int=float, object_pairs_hook=_distinct)
    except json.JSONDecodeError as error:
        raise InputError(
            f"row {error.lineno}: this is not JSON: {error.msg} (save a grammar with {saving})"
        ) from None
    except RecursionError:
        document = None
    if not (
        isinstance(document, dict)
        and document.get("format", FORMAT) == FORMAT
        and (document.get("weights") or document.get("values"))
    ):
        raise InputError(f"this is not a grammar (save one with {saving})")
    if (version := _number(document.get("version"), "version", VERSION)) != VERSION:
        raise InputError(
            f"this grammar has version {version:g}, and this release reads "
            f"version {VERSION} (upgrade otsolve)"
        )
    return _maxent(document) if document.get("weights") else _stochastic(document)


def _maxent(document: dict[str, Any]) -> Grammar:
    weights = _numbers(document["weights"], "weights")
    return Grammar(weights, _prior(document["prior"]) if document.get("prior") else None)


def _stochastic(document: dict[str, Any]) -> StochasticGrammar:
    require(isinstance(document.get("model"), str), "model", '"ot" or "hg"')
    variant = _settings(document.get("variant", {}), NoiseVariant, "variant")
    for name, value in variant.items():
        require(name == "site" or isinstance(value, bool), name, "true or false")
    return StochasticGrammar(
        _numbers(document["values"], "values"),
        document["model"],
        _number(document["noise"], "noise") if "noise" in document else None,
        NoiseVariant(**variant),
        _number(document.get("slip"), "slip", 0.0),
    )


def _prior(given: Any) -> Prior:
    settings: dict[str, Any] = {}
    for name, value in _settings(given, Prior, "prior").items():
        read = _numbers if name.endswith("_of") or name == "fixed" else _number
        settings[name] = read(value, name, _NULL.get(name.removesuffix("_of")))
    return Prior(**settings)


def _settings(given: Any, kind: type, field: str) -> dict[str, Any]:
    """An object whose keys are all fields of a dataclass."""
    require(isinstance(given, dict), field, "an object")
    known = [each.name for each in fields(kind)]
    for name in given:
        if name not in known:
            raise InputError(f'a {field} has no "{name}"{suggestion(name, known)}')
    return dict(given)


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
