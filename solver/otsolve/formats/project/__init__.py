"""Project files: a phonology and its words, in TOML."""
