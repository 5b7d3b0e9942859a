"""From a bare paradigm table to morphemes, URs and constraints. See docs/discover.md."""
