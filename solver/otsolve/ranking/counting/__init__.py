"""Exact counts and uniform samples of the rankings that fit."""
