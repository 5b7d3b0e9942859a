"""The values in a TOML file, each checked for its type as it is taken out."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self
from unicodedata import normalize

from otsolve.model.project import SettingError
from otsolve.runtime.errors import InputError, suggestion

_DEEPEST = 100
_DOTTED = re.compile(rf"""(?:\.[ \t]*(?:[\w-]+|"[^"\n]*"|'[^'\n]*')[ \t]*){{{_DEEPEST}}}""")
_STRING = re.compile(r'(?s)""".*?"""|\'\'\'.*?\'\'\'')


@contextmanager
def with_lines(text: str) -> Iterator[None]:
    """Put the line of the setting at fault before the message of a mistake in this TOML."""
    try:
        yield
    except SettingError as error:
        plain, position = re.sub(r"(?m)^[ \t]*#.*", "", normalize("NFC", text)), -1
        for key in map(re.escape, error.keys):
            named = re.compile(rf"""(?m)(?:^|(?<=[\[{{,.]))[ \t]*{key}[ \t]*[\]=.]|["']{key}["']""")
            if found := named.search(plain, position + 1):
                position = found.start()
        line = f"line {1 + plain.count(chr(10), 0, position)}, " if position >= 0 else ""
        raise InputError(f"{line}{error}", error.field) from None


@dataclass(frozen=True)
class Setting:
    """A value, or None if it is absent, and the keys that lead to it.

    >>> Setting.parse('[changes]\\ninsert = "i, ʔ"')["changes"]["insert"].names()
    ['i', 'ʔ']
    """

    value: Any
    keys: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """The whole of a file."""
        # The memory that tomllib takes for a dotted key is quadratic in its length.
        if _DOTTED.search(_STRING.sub("", text)):
            raise InputError(f"a name has over {_DEEPEST} dotted parts (is this a project?)")
        try:
            return cls(tomllib.loads(text))
        except RecursionError:
            raise InputError("the brackets are nested too deeply (is this a project?)") from None
        except ValueError as error:
            cause, _, place = str(error).removesuffix(")").partition(" (at ")
            cure = 'put straight quotes around text, and around a name such as "*Coda" or "ʃ"'
            if re.search("overwrite|twice|Duplicate", cause):
                cure = "give each name and each [section] only once"
            elif "\\" in cause:
                cure = "write a path with /, or put it in 'single quotes'"
            raise InputError(f"{place or 'TOML'}: {cause[0].lower()}{cause[1:]} ({cure})") from None

    def __getitem__(self, key: str) -> "Setting":
        return Setting(self._table().get(key), (*self.keys, key))

    def __bool__(self) -> bool:
        return self.value is not None

    @property
    def is_table(self) -> bool:
        """Whether this has keys of its own."""
        return isinstance(self.value, dict)

    def items(self) -> Iterator[tuple[str, "Setting"]]:
        """The entries of a table, in order."""
        return ((normalize("NFC", key), self[key]) for key in self._table())

    def allow(self, keys: Collection[str]) -> None:
        """Refuse any key but these."""
        for key in self._table():
            if key not in keys:
                raise self.error(f'there is no setting "{key}"{suggestion(key, keys)}', key)

    def texts(self) -> list[str]:
        """A list of strings, or one string alone."""
        values = self.value if isinstance(self.value, list) else [self.value] * bool(self)
        if not all(isinstance(value, str) for value in values):
            raise self.error("this must be text (put it in quotes)")
        return [normalize("NFC", value) for value in values]

    def text(self) -> str:
        """A string, or a list of them joined by spaces."""
        return " ".join(self.texts())

    def names(self) -> list[str]:
        """The items of a list, or of a string in which spaces or commas part them."""
        return self.text().replace(",", " ").split()

    def count(self) -> int | None:
        """A whole number."""
        if self and (type(self.value) is not int or not 0 <= self.value < 2**31):
            raise self.error("this must be a whole number, zero or more, without quotes")
        return self.value if self else None

    def flag(self, default: bool = False) -> bool:
        """True or false."""
        if self and not isinstance(self.value, bool):
            raise self.error("this must be true or false, without quotes")
        return self.value if self else default

    def error(self, problem: str, *inner: str) -> InputError:
        """The error for a problem with this value, or with the one under the keys ``inner``."""
        place = f"{'.'.join(self.keys)}: " if self.keys else ""
        return SettingError(place + problem, keys=(*self.keys, *inner))

    def _table(self) -> dict[str, Any]:
        if self and not self.is_table:
            raise self.error(f"this must be a section (list its entries under [{self.keys[-1]}])")
        return self.value or {}
