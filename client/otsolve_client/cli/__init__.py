"""The ``otsolve`` command. Each module of ``commands`` holds those of one subject."""
