"""Where ``to_text`` was."""

from otsolve.render.backends.terminal import to_text

__all__ = ["to_text"]
