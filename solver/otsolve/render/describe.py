"""Finding the view that turns a result into a document."""

from collections.abc import Callable
from dataclasses import replace
from functools import singledispatch
from importlib import import_module

from otsolve.render.document import Document, Paragraph


@singledispatch
def _view(value: object) -> Document:
    raise TypeError(f"{type(value).__name__} has no view")


view: Callable[[Callable[..., Document]], object] = _view.register
"""Marks a function as the view of the type that annotates its argument."""


def describe(value: object, account: str = "") -> Document:
    """The document for a result or for data, closed by the ``account`` of what was read.

    A type's view is in the module of ``otsolve.render.views`` that is named like its own, and
    loads only when needed.
    """
    import_module(f"otsolve.render.views.{type(value).__module__.rpartition('.')[2]}")
    document = _view(value)
    return replace(document, blocks=[*document.blocks, Paragraph(account)]) if account else document
