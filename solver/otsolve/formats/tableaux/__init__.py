"""The parts of reading a table of violations: its header, its columns and its rows."""
