"""A project file: TOML, with its tables inside it or in files beside it. See docs/projects.md."""

import re
from pathlib import Path

from otsolve.formats.files import read_table, read_tableaux
from otsolve.formats.project.settings import Setting
from otsolve.formats.project.word_table import parse_words
from otsolve.formats.tableau_table import parse_tableaux
from otsolve.formats.tables.delimited import parse_delimited
from otsolve.formats.tables.grid import Grid
from otsolve.formats.text import name_of, naming, read_text
from otsolve.model.project import (
    Changes,
    Faithfulness,
    Markedness,
    Phonology,
    Project,
    Segment,
    Urs,
)
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.errors import InputError, suggestion

_GENERATING = "segments", "features", "marks", "classes", "changes"
_LOOSE = "words", "tableaux", "segments", "markedness", "faithfulness"
_NAME = r"[^\W\d][\w.]*"
_FEATURE = re.compile(rf"(?P<sign>[-+0]?)(?P<name>{_NAME})|(?P<key>{_NAME})=(?P<value>[\w.]+)")


def read_project(path: str | Path) -> Project:
    """The project in a TOML file, or on standard input for ``"-"``.

    >>> read_project("examples/dutch.toml").words[1]
    Word(meaning='bush-PL', form='mad-a', frequency=1.0)
    """
    source, text = name_of(path), read_text(path).replace("\N{NO-BREAK SPACE}", " ")
    with naming(source):
        settings = _hoisted(Setting.parse(text))
        settings.allow([*_LOOSE, *_GENERATING, "urs"])
        words, tableaux = settings["words"].value, settings["tableaux"].text()
        if not isinstance(words, str) or not words.strip():
            raise InputError(
                'there is no table of words (give words = "FILE", or a table in """ quotes)'
            )
        phonology = None if tableaux else _phonology(settings)
        urs = tuple(Urs(m, tuple(forms.names())) for m, forms in settings["urs"].items())
    folder, listed = Path(path).parent, None
    if "\n" in words:
        heard = parse_words(_inline(words, text, source))
    else:
        heard = read_table(folder / words, None, "words", parse_words)
    if "\n" in tableaux:
        listed = parse_tableaux(_inline(tableaux, text, source))
    elif tableaux:
        listed = read_tableaux(folder / tableaux)
    with naming(source):
        return Project(heard, phonology, listed and _declared(listed, settings), urs)


def _hoisted(settings: Setting) -> Setting:
    """TOML puts a setting in the section above it, which is never what was meant for these."""
    top = settings.value
    for section in [value for value in top.values() if isinstance(value, dict)]:
        top |= {key: section.pop(key) for key in _LOOSE if key in section and key not in top}
    return settings


def _inline(table: str, text: str, source: str) -> Grid:
    """A table within the file, with its rows numbered as the file's lines."""
    above = text.count("\n", 0, max(text.find(table), 0))
    return parse_delimited("\n" * above + re.sub(r"(?m)^[ \t]*#.*", "", table), source)


def _declared(tableaux: Tableaux, settings: Setting) -> Tableaux:
    for key in _GENERATING:
        if settings[key]:
            raise settings[key].error("this is not used with listed tableaux (remove one of them)")
    return tableaux.declare(
        markedness=settings["markedness"].texts(), faithfulness=settings["faithfulness"].texts()
    )


def _phonology(settings: Setting) -> Phonology:
    if not settings["segments"]:
        raise InputError('there are no segments (add segments = "p t a", or list tableaux)')
    markedness, faithfulness = (_named(settings[key]) for key in ("markedness", "faithfulness"))
    return Phonology(
        segments=_segments(settings["segments"], settings["features"]),
        changes=_changes(settings["changes"]),
        markedness=tuple(_markedness(*entry) for entry in markedness),
        faithfulness=tuple(Faithfulness(name, given.text()) for name, given in faithfulness),
        marks={feature: example.text() for feature, example in settings["marks"].items()},
        classes={name: members.text() for name, members in settings["classes"].items()},
    )


def _named(constraints: Setting) -> list[tuple[str, Setting]]:
    """Constraints in a section have names. In a list, each is called by its definition."""
    if constraints.is_table:
        return list(constraints.items())
    return [(text, Setting(text, constraints.keys)) for text in constraints.texts()]


def _markedness(name: str, given: Setting) -> Markedness:
    """A pattern may be written with the star that bans it."""
    tier = ""
    if given.is_table:
        given.allow(["pattern", "tier"])
        given, tier = given["pattern"], given["tier"].text()
    if len(given.texts()) != 1:
        raise given.error("this must be one pattern in quotes")
    return Markedness(name, given.text().removeprefix("*"), tier)


def _segments(segments: Setting, features: Setting) -> tuple[Segment, ...]:
    """Features may be given segment by segment, feature by feature, or both."""
    if segments.is_table:
        found = {symbol: _matrix(given) for symbol, given in segments.items()}
    else:
        found = {symbol: {} for symbol in segments.names()}
    for feature, given in features.items():
        if not re.fullmatch(_NAME, feature):
            raise given.error("a feature's name must be one word (join its parts with _)")
        for value, members in given.items() if given.is_table else [("+", given)]:
            for symbol in members.names():
                if symbol not in found:
                    nearest = suggestion(symbol, found)
                    raise members.error(f'"{symbol}" is not among the segments{nearest}')
                if (earlier := found[symbol].setdefault(feature, value)) != value:
                    raise members.error(f'"{symbol}" is already "{earlier}" (give it one value)')
        if not given.is_table:
            for matrix in found.values():
                matrix.setdefault(feature, "-")
    return tuple(Segment(*entry) for entry in found.items())


def _matrix(given: Setting) -> dict[str, str]:
    """The features in a text such as ``+voice -nasal place=labial``."""
    matrix = {}
    for term in Setting(given.text().strip("[]").replace("−", "-")).names():
        if not (parts := _FEATURE.fullmatch(term)):
            raise given.error(f'"{term}" is not a feature (write +voice, -voice or place=labial)')
        feature, value = parts["name"] or parts["key"], parts["sign"] or parts["value"] or "+"
        if feature in matrix:
            raise given.error(f"{feature} is given twice (remove one)")
        matrix[feature] = value
    return matrix


def _changes(changes: Setting) -> Changes:
    changes.allow(["features", "delete", "insert", "at_most", "exactly_one"])
    features = changes["features"]
    if features.is_table:
        free = {feature: within.text() for feature, within in features.items()}
    else:
        free = dict.fromkeys(features.names(), "")
    return Changes(
        features=free,
        delete=_class(changes["delete"]),
        insert=_class(changes["insert"]),
        at_most=changes["at_most"].count(),
        exactly_one=changes["exactly_one"].text(),
    )


def _class(given: Setting) -> str:
    """A class, where ``true`` is every segment and ``false`` is none."""
    return "[]" * given.value if isinstance(given.value, bool) else given.text()
