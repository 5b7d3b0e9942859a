"""Finding the stems and affixes, and their URs."""
