"""Splitting any graph into consistent clusters, for uses beyond OT."""

from otsolve.mixture.betweenness.splitting import split_graph as split_graph
