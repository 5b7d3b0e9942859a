"""The candidates of an input as paths through a lattice, and the algorithms on it.

Nothing here knows what a segment or a constraint is: an arc has a text and some violations.
"""
