"""Results that hold a lexicon."""
