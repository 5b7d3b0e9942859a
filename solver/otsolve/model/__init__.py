"""The data types that every other part of otsolve speaks in."""
