"""The operations now stand in ``otsolve.ranking.counts``."""

from otsolve.ranking.counts import count, sample

__all__ = ["count", "sample"]
