"""Plots and diagrams as SVG, PDF and PNG."""

from dataclasses import replace

from otsolve.render.backends import graphviz
from otsolve.render.document import Diagram, Picture


def to_image(
    picture: Picture | Diagram, format: str, *, salt: str = "otsolve", notes: bool = True
) -> bytes:
    """The same bytes every time. SVGs on one page each need their own ``salt`` for their ids."""
    if isinstance(picture, Diagram):
        return graphviz.draw(picture.graph if notes else replace(picture.graph, notes=()), format)
    from otsolve.render.backends import plots

    return plots.draw(picture, format, salt)
