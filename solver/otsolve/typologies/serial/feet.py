"""Feet across the steps of a derivation: one may be built, and those that are built stay.

Syllabification is free at each step, so a foot is remembered by its nuclei alone. A candidate has
the feet of its input if each of them still has a vowel of its head, and every vowel that survives
is where it was: stressed in its foot, unstressed in its foot, or in none. A foot may lose its weak
vowel, or take in an inserted one. Which foot has the main stress is free (Pruitt 2019).
"""

from typing import NamedTuple

from otsolve.phonology.prosody import Footing

_NEW = -1


class Place(NamedTuple):
    """Where a nucleus stands among the feet, which are numbered from 1. 0 is outside them all.

    Of two nuclei that coalesce, the greater place is the one that is kept.
    """

    head: bool = False
    foot: int = 0


class FeetSoFar(NamedTuple):
    """How the feet of a candidate, as far as it is written, answer to those of its input.

    Attributes:
        kept: How many of the input's feet have been met.
        built: Whether a new foot has been met.
        open: Which foot the open one is, once a nucleus has shown that.
        headed: Whether the open foot has had a nucleus of its head.
    """

    kept: int = 0
    built: bool = False
    open: int = 0
    headed: bool = False

    def closed(self) -> "FeetSoFar | None":
        """After the end of a foot, if it may end here."""
        return FeetSoFar(self.kept, self.built) if self.headed else None

    def after(self, was: Place, now: Footing) -> "FeetSoFar | None":
        """After a nucleus that comes from the input, if it may be footed so."""
        if not now.footed:
            return None if was.foot else self
        headed = self.headed or now.head
        if not was.foot:
            is_the_one = self.open == _NEW or not (self.open or self.built)
            return FeetSoFar(self.kept, True, _NEW, headed) if is_the_one else None
        if was == Place(now.head, self.open or self.kept + 1):
            return FeetSoFar(was.foot, self.built, was.foot, headed)
        return None
