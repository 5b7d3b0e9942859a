"""The marks that point out candidates.

☞ or an arrow marks the winner. Where a grammar fails, ☹ marks the form that is observed, and 💣
the one that wins in its place.
"""

import re
from enum import IntEnum

HANDS = "☞☛👉\uf046"  # the last is the hand of the Wingdings font, as Word copies it
_FROWNS, _BOMBS = "☹🙁😞\uf04c", "💣\uf04d"
_ARROW = "[→⇒⇨⟶➔➜➤►▶]|--?>|==?>"

TICKS = "✓✔"
LETTER = r"\(?(?:[a-z]|[ivx]+|\d+)[.)]"
"""What stands before a candidate in print, such as ``a.``"""

SIGNS = re.compile(f"[{HANDS}{_FROWNS}{_BOMBS}]|{_ARROW}")
GARBLED = tuple(sign.encode().decode("cp1252", "ignore") for sign in "☞☛→☹💣")
"""Marks in UTF-8 that were taken for Windows-1252."""

_MARK = re.compile(
    rf"[{HANDS}{_FROWNS}{_BOMBS}]\ufe0f? *|^(?P<letter>{LETTER} +)?(?:{_ARROW})\ufe0f? *"
)


class Pointer(IntEnum):
    """What a mark says of its candidate."""

    NONE = 0
    WINNER = 1
    FROWN = 2
    BOMB = 3


def split_mark(text: str) -> tuple[str, Pointer]:
    """A label without its mark, and the mark.

    >>> split_mark("-> ta"), split_mark("ta -> da")
    (('ta', <Pointer.WINNER: 1>), ('ta -> da', <Pointer.NONE: 0>))
    """
    if text and text.rstrip("\ufe0f") in TICKS:
        return "", Pointer.WINNER
    if not _MARK.search(text):
        return text, Pointer.NONE
    label, signs = _MARK.sub(r"\g<letter>", text).strip(), set(text)
    if signs.intersection(_FROWNS):
        return label, Pointer.FROWN
    return label, Pointer.BOMB if signs.intersection(_BOMBS) else Pointer.WINNER


def is_mark(text: str) -> bool:
    """Whether a cell has a mark and no label."""
    label, mark = split_mark(text)
    return bool(mark) and not re.sub(LETTER, "", label)
