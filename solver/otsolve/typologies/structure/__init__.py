"""The structure of a typology: its parts, supports and borders, and what is attested."""
