"""What lets data and results show themselves."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Displayable:
    """Prints as readable text, displays itself in Jupyter, and converts to a pandas frame."""

    def __str__(self) -> str:
        from otsolve.render.notebook import to_plain

        return to_plain(self)

    def _repr_html_(self) -> str:
        from otsolve.render.notebook import to_html

        return to_html(self)

    def to_pandas(self) -> "pd.DataFrame":
        """The main table, with every row and with numbers as numbers."""
        from otsolve.render.notebook import to_pandas

        return to_pandas(self)
