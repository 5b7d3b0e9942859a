"""Questions about the rankings that fit observed data."""
