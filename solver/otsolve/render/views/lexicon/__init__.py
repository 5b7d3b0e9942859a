"""Views of lexicons, and of what their grammars make of new words."""
