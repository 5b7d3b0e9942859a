"""Plots, drawn by matplotlib in one style and with no date in them."""

import io
import warnings
from collections.abc import Mapping
from typing import Any

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from otsolve.render.cells import printable
from otsolve.render.document import Picture

_STYLE: dict[str, Any] = {
    # Okabe and Ito's colours, which readers with any colour vision can tell apart.
    "axes.prop_cycle": cycler(
        color=["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555"]
    ),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.figsize": (6.4, 4.0),
    "font.family": "sans-serif",
    # The first comes with matplotlib and has the IPA. The rest are for whoever shows an SVG.
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "text.parse_math": False,
}
_UNDATED: Mapping[str, dict[str, None]] = {
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "CreationDate", "Producer"]),
    "png": dict.fromkeys(["Software"]),
}
_DPI = 200
_MOST_PIXELS = 8000


def draw(picture: Picture, format: str, salt: str) -> bytes:
    """A plot as ``svg``, ``pdf`` or ``png``. The ids in an SVG are made from ``salt``."""
    svg = {"svg.fonttype": "none", "svg.hashsalt": salt}
    with style.context(["default", _STYLE | svg]), warnings.catch_warnings():
        if format == "svg":  # whoever shows it sets the text, with fonts of their own
            warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = Figure(layout="constrained")
        picture.draw(figure)
        _spell_out_controls(figure)
        dpi = min(_DPI, _MOST_PIXELS / max(figure.get_size_inches()))
        image = io.BytesIO()
        figure.savefig(image, format=format, dpi=dpi, metadata=_UNDATED[format])
    return image.getvalue()


def _spell_out_controls(figure: Figure) -> None:
    """XML has no way to hold a control character."""
    for text in figure.findobj(Text):
        text.set_text("\n".join(map(printable, text.get_text().split("\n"))))
