"""Views of the answers about the grammars that fit observed data."""
