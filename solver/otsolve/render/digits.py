"""The decimal digits of integers of any size, such as the number of rankings."""

from decimal import MAX_EMAX, MAX_PREC, Context, Decimal

_EXACT = Context(prec=MAX_PREC, Emax=MAX_EMAX)
_MOST_BITS_AT_ONCE = 10_000


def to_decimal(number: int) -> Decimal:
    """An integer exactly. ``str`` refuses a long one, and ``Decimal`` alone takes quadratic time.

    >>> to_decimal(-(7**9000)) == Decimal(-(7**9000))
    True
    """
    if number.bit_length() <= _MOST_BITS_AT_ONCE:
        return Decimal(number)
    half = number.bit_length() // 2
    high, low = number >> half, number & ((1 << half) - 1)
    return _EXACT.fma(to_decimal(high), _EXACT.power(2, half), to_decimal(low))
