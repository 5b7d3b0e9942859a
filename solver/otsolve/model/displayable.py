"""What lets data and results show themselves in a notebook."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


class Displayable:
    """Displays itself in Jupyter, and converts to a pandas frame."""

    def _repr_html_(self) -> str:
        from otsolve.render.notebook import to_html

        return to_html(self)

    def to_pandas(self) -> "pd.DataFrame":
        """The main table, with every row and with numbers as numbers."""
        from otsolve.render.notebook import to_pandas

        return to_pandas(self)
