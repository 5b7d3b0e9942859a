"""Views of tableaux under a grammar."""
