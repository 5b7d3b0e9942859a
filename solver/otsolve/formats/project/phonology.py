"""The settings of a project file that declare GEN and CON."""

import re
from dataclasses import fields

from otsolve.formats.project.settings import Setting
from otsolve.model.project import (
    ALL_FEATURES,
    Changes,
    Faithfulness,
    Markedness,
    Phonology,
    Prosody,
    Segment,
)
from otsolve.runtime.errors import suggestion

GENERATING = "segments", "ipa", "features", "marks", "classes", "changes", "prosody"
"""The settings that have no use beside listed tableaux."""

_NAME = r"[^\W\d][\w.]*"
_FEATURE = re.compile(rf"(?P<sign>[-+0]?)(?P<name>{_NAME})|(?P<key>{_NAME})=(?P<value>[\w.]+)")


def parse_phonology(settings: Setting) -> Phonology:
    """The phonology in the settings of a whole file."""
    ipa = settings["ipa"].flag() or not settings["segments"]
    markedness, faithfulness = (_named(settings[key]) for key in ("markedness", "faithfulness"))
    return Phonology(
        segments=_segments(settings["segments"], settings["features"], ipa),
        changes=_changes(settings["changes"]),
        markedness=tuple(_markedness(*entry) for entry in markedness),
        faithfulness=tuple(Faithfulness(name, given.text()) for name, given in faithfulness),
        marks={feature: example.text() for feature, example in settings["marks"].items()},
        classes={name: members.text() for name, members in settings["classes"].items()},
        prosody=_prosody(settings["prosody"]) if settings["prosody"] else None,
        ipa=ipa,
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


def _segments(segments: Setting, features: Setting, ipa: bool) -> tuple[Segment, ...]:
    """Features may be given segment by segment, feature by feature, or both.

    A list has all the members of a feature, unless it amends the IPA.
    """
    if segments.is_table:
        found = {symbol: parse_matrix(given) for symbol, given in segments.items()}
    else:
        found = {symbol: {} for symbol in segments.names()}
    for feature, given in features.items():
        if not re.fullmatch(_NAME, feature):
            raise given.error("a feature's name must be one word (join its parts with _)")
        for value, members in given.items() if given.is_table else [("+", given)]:
            for symbol in members.names():
                if symbol not in found and not ipa:
                    nearest = suggestion(symbol, found)
                    raise members.error(f'"{symbol}" is not among the segments{nearest}')
                if (earlier := found.setdefault(symbol, {}).setdefault(feature, value)) != value:
                    raise members.error(f'"{symbol}" is already "{earlier}" (give it one value)')
        if not given.is_table and not ipa:
            for matrix in found.values():
                matrix.setdefault(feature, "-")
    return tuple(Segment(*entry) for entry in found.items())


def parse_matrix(given: Setting) -> dict[str, str]:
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
    changes.allow([field.name for field in fields(Changes)])
    features = changes["features"]
    if features.is_table:
        free = {feature: within.text() for feature, within in features.items()}
    elif isinstance(features.value, bool):
        free = {ALL_FEATURES: ""} if features.value else {}
    else:
        free = dict.fromkeys(features.names(), "")
    if (insertions := changes["insertions"].count()) == 0:
        raise changes["insertions"].error("this must be one or more (for none, leave out insert)")
    return Changes(
        features=free,
        delete=_class(changes["delete"]),
        insert=_class(changes["insert"]),
        at_most=changes["at_most"].count(),
        exactly_one=changes["exactly_one"].text(),
        metathesis=_class(changes["metathesis"]),
        coalescence=_class(changes["coalescence"]),
        insertions=insertions or Changes.insertions,
        never=tuple(changes["never"].texts()),
    )


def _prosody(prosody: Setting) -> Prosody:
    prosody.allow([field.name for field in fields(Prosody)])
    return Prosody(
        onset=prosody["onset"].text() if prosody["onset"] else None,
        nucleus=prosody["nucleus"].text() or Prosody.nucleus,
        coda=prosody["coda"].text() if prosody["coda"] else None,
        heavy=prosody["heavy"].text() if prosody["heavy"] else None,
        feet=prosody["feet"].flag(),
        main_stress=prosody["main_stress"].flag(Prosody.main_stress),
        footless=prosody["footless"].flag(),
    )


def _class(given: Setting) -> str:
    """A class, where ``true`` is every segment and ``false`` is none."""
    return "[]" * given.value if isinstance(given.value, bool) else given.text()
