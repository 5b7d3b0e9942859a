"""Small phrases that views share."""

from collections.abc import Sequence

from otsolve.render.cells import integer
from otsolve.render.document import ConstraintName

_MOST_NAMED = 6


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "ranking"), counted(1200, "tableau", "tableaux")
    ('1 ranking', '1,200 tableaux')
    """
    return f"{integer(number)} {noun if number == 1 else plural or noun + 's'}"


def some_of(names: Sequence[str]) -> str:
    """The first few of a list.

    >>> some_of("abcdefgh")
    'a, b, c, d, e, f and 2 more'
    """
    rest = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")


def stratified(strata: Sequence[Sequence[str]]) -> str:
    """Strata as they are typed.

    >>> stratified([["Onset", "Max"], ["Dep"]])
    '{Onset, Max} >> Dep'
    """
    each = (f"{{{', '.join(some)}}}" if len(some) > 1 else some[0] for some in strata)
    return ConstraintName(" >> ".join(each))
