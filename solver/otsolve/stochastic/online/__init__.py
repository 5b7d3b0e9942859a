"""Learners that hear one form at a time, and change their grammar when they err."""
