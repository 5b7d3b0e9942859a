"""Finding URs and a strict ranking together, by SAT."""
