"""Views of what a system of tableaux can generate."""
