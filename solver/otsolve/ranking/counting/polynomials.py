"""Piecewise polynomials in the heights of constraints, which lie between 0 and 1.

A factor is a sum of polynomials, each of which counts only where the heights are in some partial
order. Where x is under each b and over each a, the integral of x^(m-1) is

    (b^m, for whichever b is the lowest  -  a^m, for whichever a is the highest) / m

so factors stay factors. Coefficients are integers, and whoever integrates keeps the denominators.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import product
from math import gcd, lcm

Order = frozenset[tuple[int, int]]
"""Pairs of a higher and a lower column, closed under transitivity."""
Polynomial = dict[int, int]
"""The coefficient of each monomial. A monomial holds its powers side by side in one integer."""
Factor = dict[Order, Polynomial]

POWER_BITS = 12
ONE: Factor = {frozenset(): {0: 1}}


def indicator(higher: Iterable[int], lower: Iterable[int]) -> Factor:
    """1 where all of some columns are above all of some others, and 0 elsewhere."""
    return {frozenset(product(higher, lower)): {0: 1}}


def complement(factor: Factor) -> Factor:
    """One minus a factor that has only constants."""
    constants = {order: -polynomial[0] for order, polynomial in factor.items()}
    constants[frozenset()] = constants.get(frozenset(), 0) + 1
    return {order: {0: constant} for order, constant in constants.items() if constant}


def terms(factor: Factor) -> int:
    """How many monomials a factor has."""
    return sum(map(len, factor.values()))


def products(first: Factor, second: Factor) -> Iterator[tuple[Order, Polynomial, Polynomial]]:
    """The pieces of two factors that can hold together, each pair with the order where it does."""
    for (order, p), (other, q) in product(first.items(), second.items()):
        if (both := _extended(order, other)) is not None:
            yield both, p, q


def integral(factor: Factor, x: int, shifts: Mapping[int, int]) -> tuple[Factor, Fraction]:
    """The integral over the height of column ``x``, as a factor and a number to multiply it by.

    ``shifts`` says at which bit of a monomial the power of each column stands.
    """
    shift, mask = shifts[x], (1 << POWER_BITS) - 1
    denominator = lcm(*{(m >> shift & mask) + 1 for p in factor.values() for m in p})
    total: Factor = defaultdict(lambda: defaultdict(int))
    for order, polynomial in factor.items():
        raised = [
            (monomial - (power << shift), power + 1, coefficient * (denominator // (power + 1)))
            for monomial, coefficient in polynomial.items()
            for power in [monomial >> shift & mask]
        ]
        for where, bound, sign in _bounds(order, x):
            into, unit = total[where], 0 if bound is None else 1 << shifts[bound]
            for rest, power, coefficient in raised:
                into[rest + power * unit] += sign * coefficient
    common = gcd(*(c for polynomial in total.values() for c in polynomial.values()))
    reduced = {order: {m: c // common for m, c in p.items() if c} for order, p in total.items()}
    return {order: p for order, p in reduced.items() if p}, Fraction(common, denominator)


def _bounds(order: Order, x: int) -> Iterator[tuple[Order, int | None, int]]:
    """Each column that can be next to ``x``: where it is, the column, and 1 above or -1 below.

    None stands for the height 1. The height 0 adds nothing to an integral.
    """
    above, below = [b for b, c in order if c == x], [a for c, a in order if c == x]
    rest = frozenset(pair for pair in order if x not in pair)
    if not above:
        yield rest, None, 1
    for b in above:
        if (lowest := _extended(rest, [(c, b) for c in above if c != b])) is not None:
            yield lowest, b, 1
    for a in below:
        if (highest := _extended(rest, [(a, c) for c in below if c != a])) is not None:
            yield highest, a, -1


def _extended(order: Order, pairs: Iterable[tuple[int, int]]) -> Order | None:
    """The order with more pairs, or None if they make a circle."""
    for high, low in pairs:
        if (low, high) in order:
            return None
        if (high, low) not in order:
            higher = [high, *(a for a, b in order if b == high)]
            order = order.union(product(higher, [low, *(b for a, b in order if a == low)]))
    return order
