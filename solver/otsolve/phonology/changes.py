"""What each place in an input may become, and what faithfulness charges for it.

The constraints are Ident, Max and Dep of McCarthy and Prince (1995).
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from otsolve.model.project import Changes
from otsolve.phonology.inventory import Class, Inventory
from otsolve.phonology.notation import GAP, NOTHING, Notation
from otsolve.phonology.patterns import Pattern, Strings
from otsolve.runtime.errors import InputError, suggestion

_DEFINITION = re.compile(
    r"(?P<kind>[^\W\d_]+)(?:-IO)?\s*"
    r"(?:\((?P<what>[^()]*)\)|(?P<matrix>\[[^\[\]]*\])|-(?P<name>[^\s/]+))?"
    r"\s*(?:of\s(?P<of>[^/]+))?(?:/(?P<left>[^_]*)_+(?P<right>[^_]*))?"
)


def alternants(notation: Notation, changes: Changes) -> dict[str, list[str]]:
    """The other segments that each segment may become, by changing features."""
    inventory = notation.inventory
    free = {}
    for feature, within in sorted(changes.features.items()):
        specified = inventory.having(feature, *inventory.values[notation.feature(feature)])
        free[feature] = notation.segments(within) if within else specified
    families: dict[tuple[str, ...], list[str]] = {}
    for segment, row in inventory.features.items():
        families.setdefault(tuple(row[name] for name in row if name not in free), []).append(
            segment
        )
    found: dict[str, list[str]] = {segment: [] for segment in inventory.features}
    for family in families.values():
        for segment in family:
            found[segment] = [s for s in family if _reaches(inventory, segment, s, free)]
            _require_distinct(inventory, segment, found[segment])
    for feature in free:
        values = inventory.features
        if all(values[s][feature] == values[t][feature] for s in found for t in found[s]):
            raise InputError(
                f"no two segments differ only in features that may change, {feature} among them "
                "(add the missing segments, or let the other features that differ change too)"
            )
    return found


def _require_distinct(inventory: Inventory, segment: str, others: list[str]) -> None:
    seen: dict[tuple[str, ...], str] = {}
    for other in others:
        if (twin := seen.setdefault(tuple(inventory.features[other].values()), other)) != other:
            cause = f'"{segment}" could become "{twin}" or "{other}", whose features are alike'
            cure = "add a feature that tells them apart, or confine the change to a class"
            raise InputError(normalize("NFC", f"{cause} ({cure})"))


def _reaches(inventory: Inventory, segment: str, other: str, free: dict[str, Class]) -> bool:
    """Whether the two differ in some features, and only in ones that are free for both."""
    one, two = inventory.features[segment], inventory.features[other]
    differing = {name for name in one if one[name] != two[name]}
    same_letter = inventory.bases[segment] == inventory.bases[other]
    if differing <= {mark.feature for mark in inventory.marks.values() if not same_letter}:
        return False  # a change of mark is no licence to swap letters that no feature tells apart
    return all({segment, other} <= free.get(name, Class()) for name in differing)


def insertable(notation: Notation, changes: Changes) -> list[str]:
    """The segments that may be inserted, each with no more marks than it was listed with."""
    listed = notation.segments(changes.insert) if changes.insert else Class()
    plainest: dict[str, str] = {}
    for segment in sorted(listed, key=lambda segment: (len(segment), segment)):
        plainest.setdefault(notation.inventory.bases[segment], segment)
    return list(plainest.values())


@dataclass(frozen=True)
class Correspondence:
    """A faithfulness constraint: what it charges for each change, and where in the input."""

    charge: Callable[[str, str], int]
    left: Pattern
    right: Pattern

    @classmethod
    def parse(cls, definition: str, notation: Notation) -> "Correspondence":
        """Read a definition such as ``Ident(voice) of C / _ V``."""
        if not (parts := _DEFINITION.fullmatch(definition.strip())):
            raise InputError(
                f'"{definition}" is not a definition (write it as in "Ident(voice)", "Max", '
                '"Dep(V)" or "Ident(voice) of C / _ V")'
            )
        kind, what = parts["kind"].lower(), parts["what"] or parts["matrix"] or parts["name"] or ""
        within = notation.segments(parts["of"] or "[]")
        left, right = (notation.pattern(parts[side] or "") for side in ("left", "right"))
        if kind == "ident":
            return cls(_ident(re.findall(r"[^\s,\[\]]+", what), within, notation), left, right)
        if kind not in ("max", "dep"):
            nearest = suggestion(kind, ["Ident", "Max", "Dep"])
            raise InputError(f'there is no faithfulness constraint "{parts["kind"]}"{nearest}')
        within &= notation.segments(what or "[]")
        if kind == "max":
            return cls(lambda old, new: old in within and new == NOTHING, left, right)
        return cls(lambda old, new: old == GAP and new in within, left, right)

    def applies(self, inputs: Strings, symbols: Sequence[str]) -> NDArray[np.bool_]:
        """Whether each place in each input is in the constraint's environment."""
        return self.left.precedes(inputs, symbols) & self.right.follows(inputs, symbols)


def _ident(names: list[str], within: Class, notation: Notation) -> Callable[[str, str], int]:
    """One violation for each of the named features that changes, or for each of all of them."""
    values = notation.inventory.features
    features = list(map(notation.feature, names or notation.inventory.values))

    def charge(old: str, new: str) -> int:
        if old not in within or new not in values:
            return 0
        return sum(values[old][feature] != values[new][feature] for feature in features)

    return charge
