"""Views of grammars that vary."""
