"""The structure of a typology: its supports and borders, and what is attested."""
