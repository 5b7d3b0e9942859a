"""The Python clients of an otsolve server, and the command line."""
