"""Inputs as rows of places, and candidates as one choice at each place.

    input       #  _  m  _  a  _  t  +  _  a  _  #       _ is a gap, open to insertion
    candidate   #     m     a     d  +  ʔ  a     #

The candidates of all the inputs are built together, one place at a time, as the columns of one
array. They are counted beforehand by multiplying a polynomial for each place, in which the
coefficient of xᵏ is the number of choices that make k changes.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import zip_longest

import numpy as np

from otsolve.model.arrays import Ints
from otsolve.phonology.inventory import MORPHEME, WORD, Form
from otsolve.phonology.notation import GAP, NOTHING
from otsolve.phonology.patterns import Strings

Input = tuple[Form, ...]
"""A UR for each morpheme of a word."""

Polynomial = list[int]


class Places:
    """The choices that each symbol has, the faithful one first, and a budget of changes.

    >>> places = Places({"t": ["d", NOTHING], "d": [], "a": []}, insertable=[], budget=1)
    >>> places.count([(("t", "a", "t"),)])
    5
    >>> _, strings = places.expand(places.lay_out([(("t", "a", "t"),)]))
    >>> places.text(strings).split()
    ['tat', 'tad', 'ta', 'dat', 'at']
    """

    def __init__(
        self, changes: Mapping[str, Sequence[str]], insertable: Sequence[str], budget: int | None
    ) -> None:
        fixed = {symbol: [symbol] for symbol in (NOTHING, WORD, MORPHEME)}
        segments = {segment: [segment, *others] for segment, others in changes.items()}
        self.choices = fixed | {GAP: [NOTHING, *insertable]} | segments
        self.symbols = list(self.choices)
        self.numbers = {symbol: number for number, symbol in enumerate(self.symbols)}
        self._gap = [GAP] * bool(insertable)
        self._budget = budget
        self._sizes = np.array(list(map(len, self.choices.values())))
        self._table = np.zeros((len(self.symbols), self._sizes.max()), np.int16)
        for row, choices in zip(self._table, self.choices.values(), strict=True):
            row[: len(choices)] = [self.numbers[choice] for choice in choices]
        self._bytes = np.array([b"\n", *(s.encode() * (s in segments) for s in self.symbols)])
        self._ways: dict[tuple[Form, ...], Polynomial] = {}

    def count(self, urs: Sequence[tuple[Form, ...]]) -> int:
        """How many candidates a word has, given the URs of each of its morphemes."""
        return sum(reduce(self._times, map(self._ways_of, urs), self._ways_at(GAP)))

    def lay_out(self, inputs: Sequence[Input]) -> Strings:
        """The places of each input. A null morpheme leaves no boundary behind."""
        rows = []
        for urs in inputs:
            row = [s for form in urs if form for s in (MORPHEME, *self._spaced(form))][1:]
            rows.append([self.numbers[symbol] for symbol in (WORD, *row, *self._gap, WORD)])
        sources = np.zeros((max(map(len, rows)), len(rows)), np.int16)
        for column, numbers in enumerate(rows):
            sources[: len(numbers), column] = numbers
        return sources

    def expand(self, sources: Strings) -> tuple[Ints, Strings]:
        """Every candidate, input by input, and the input that each is of."""
        owners = np.arange(sources.shape[1])
        strings = self._table[sources, 0]
        changes = np.zeros(len(owners), np.int32)
        budget = len(sources) if self._budget is None else self._budget
        for place in np.flatnonzero((self._sizes[sources] > 1).any(axis=1)):
            sizes = np.where(changes < budget, self._sizes[sources[place, owners]], 1)
            choice = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
            owners, strings = np.repeat(owners, sizes), np.repeat(strings, sizes, axis=1)
            changes = np.repeat(changes, sizes) + (choice > 0)
            strings[place] = self._table[sources[place, owners], choice]
        return owners, strings

    def text(self, strings: Strings) -> str:
        """The segments of each string, one string to a line."""
        numbers = np.pad(strings.T + 1, ((0, 0), (0, 1)))
        return self._bytes[numbers].tobytes().translate(None, b"\0").decode()[:-1]

    def _spaced(self, form: Form) -> list[str]:
        return [symbol for segment in form for symbol in (*self._gap, segment)]

    def _ways_of(self, forms: tuple[Form, ...]) -> Polynomial:
        if forms not in self._ways:
            each = (reduce(self._times, map(self._ways_at, self._spaced(f)), [1]) for f in forms)
            self._ways[forms] = list(map(sum, zip_longest(*each, fillvalue=0)))
        return self._ways[forms]

    def _ways_at(self, symbol: str) -> Polynomial:
        """With no budget there is no need to tell changes apart, so x is 1."""
        choices = len(self.choices[symbol])
        return [choices] if self._budget is None or choices == 1 else [1, choices - 1]

    def _times(self, one: Polynomial, other: Polynomial) -> Polynomial:
        terms = [0] * (len(one) + len(other) - 1)
        for i, a in enumerate(one):
            for j, b in enumerate(other):
                terms[i + j] += a * b
        return terms[: (self._budget or 0) + 1]
