"""Results in Python: printed, in Jupyter, and as pandas frames."""

from typing import TYPE_CHECKING

from otsolve.render.backends.html import to_fragment
from otsolve.render.backends.terminal import to_text
from otsolve.render.describe import describe
from otsolve.render.excerpt import DisplayLimits
from otsolve.runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

_LIMITS = DisplayLimits("for the rest use .to_pandas() or otsolve.save")


def to_plain(value: object) -> str:
    """A result or data as text, with long tables cut short.

    >>> from otsolve import ErcSet
    >>> print(to_plain(ErcSet.parse("WL")))
    1 ERC over 2 constraints.
    ...
    """
    return to_text(describe(value), everything=False, limits=_LIMITS)


def to_html(value: object) -> str:
    """A result or data as a piece of HTML, with long tables cut short.

    >>> from otsolve import ErcSet
    >>> '<td class="c">W</td>' in to_html(ErcSet.parse("WL"))
    True
    """
    return to_fragment(describe(value), _LIMITS)


def to_pandas(value: object) -> "pd.DataFrame":
    """The main table of a result or of data, with every row and with numbers as numbers.

    >>> from otsolve import ErcSet
    >>> list(to_pandas(ErcSet.parse("WL", "eW"))["C2"])
    ['L', 'W']
    """
    import pandas as pd

    if (table := describe(value).main_table) is None:
        raise InputError(f"{type(value).__name__} has no table (read its attributes instead)")
    return pd.DataFrame(list(table.rows), columns=list(table.header))
