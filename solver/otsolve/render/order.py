"""Partial orders as bit sets: bit ``j`` of ``below[i]`` says that ``i`` stands above ``j``."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from otsolve.model.bits import lowest, members


def closure(below: Sequence[int]) -> list[int]:
    """All that lies below each element, at any depth.

    >>> closure([0b010, 0b100, 0])
    [6, 4, 0]
    """
    closed = list(below)
    graph = {element: members(bits) for element, bits in enumerate(below)}
    for element in TopologicalSorter(graph).static_order():
        for lower in members(below[element]):
            closed[element] |= closed[lower]
    return closed


def highest(bits: int, closed: Sequence[int]) -> int:
    """Those of ``bits`` that lie below no other of them: the edges that a Hasse diagram keeps.

    >>> highest(0b110, closure([0b010, 0b100, 0]))
    2
    """
    unvisited = bits
    while unvisited:
        element = lowest(unvisited)
        bits &= ~closed[element]
        unvisited &= bits & ~(1 << element)
    return bits
