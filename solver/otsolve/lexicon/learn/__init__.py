"""Learning a lexicon along with MaxEnt weights, from words that are divided into morphemes."""
