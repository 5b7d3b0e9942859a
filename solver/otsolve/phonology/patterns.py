"""Counting the matches of a pattern in many strings at once.

A pattern is a chain of classes, some optional or repeated. The strings stand side by side as the
columns of an array, and are read together one position at a time, while each link of the chain
keeps the number of partial matches that end on it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from otsolve.phonology.inventory import Class

Strings = NDArray[np.int16]
"""Positions by strings. Each cell is the number of a symbol."""

Counts = NDArray[np.int32]


@dataclass(frozen=True)
class Link:
    """One place in a pattern."""

    members: Class
    optional: bool = False
    repeated: bool = False


Chain = tuple[Link, ...]


@dataclass(frozen=True)
class Pattern:
    """A chain for each value of the pattern's variables, and the symbols that a match passes over.

    >>> cluster = Pattern(((Link(frozenset("t")),) * 2,), unseen=frozenset("+"))
    >>> cluster.count(np.array([[0, 0], [2, 1], [0, 0], [0, 1]]), symbols="ta+")  # t+tt, tata
    array([2, 0], dtype=int32)
    """

    chains: tuple[Chain, ...]
    unseen: Class

    def count(self, strings: Strings, symbols: Sequence[str]) -> Counts:
        """The number of matches in each string."""
        total = np.zeros(strings.shape[1], np.int32)
        for chain in self.chains:
            for ended, _ in self._scan(chain, strings, symbols):
                total += ended
        return total

    def precedes(self, strings: Strings, symbols: Sequence[str]) -> NDArray[np.bool_]:
        """Whether a match ends just before each position."""
        found = np.zeros(strings.shape, bool)
        for chain in self.chains:
            if all(link.optional for link in chain):
                return ~np.zeros_like(found)
            for position, (_, live) in enumerate(self._scan(chain, strings[:-1], symbols), 1):
                found[position] |= np.any(live, axis=0)
        return found

    def follows(self, strings: Strings, symbols: Sequence[str]) -> NDArray[np.bool_]:
        """Whether a match starts just after each position."""
        mirror = Pattern(tuple(chain[::-1] for chain in self.chains), self.unseen)
        return mirror.precedes(strings[::-1], symbols)[::-1]

    def _scan(
        self, chain: Chain, strings: Strings, symbols: Sequence[str]
    ) -> Iterator[tuple[Counts, list[Counts]]]:
        """At each position, the matches that end there, and those with nothing seen since."""
        unseen = np.array([symbol in self.unseen for symbol in symbols])
        fits = [np.array([symbol in link.members for symbol in symbols]) for link in chain]
        last = max(place for place, link in enumerate(chain) if not link.optional)
        partial = [np.zeros(strings.shape[1], np.int32) for _ in chain]
        for position in strings:
            passed = unseen.take(position)
            arriving, ended = np.ones_like(partial[0]), np.zeros_like(partial[0])
            for place, link in enumerate(chain):
                here = partial[place]
                new = (arriving + here if link.repeated else arriving) * fits[place].take(position)
                arriving = here + arriving if link.optional else here
                partial[place] = here * passed + new
                if place >= last:
                    ended += new
            yield ended, partial[last:]
