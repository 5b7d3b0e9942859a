"""Simulation, cross-validation, comparison and bootstrap of MaxEnt grammars."""

from otsolve.selection.comparison import FULL as FULL
from otsolve.selection.comparison import compare_maxent as compare_maxent
from otsolve.selection.comparison import drop_one_maxent as drop_one_maxent
from otsolve.selection.comparison import without as without
from otsolve.selection.resampling import bootstrap_maxent as bootstrap_maxent
from otsolve.selection.resampling import simulate_maxent as simulate_maxent
from otsolve.selection.validation import DEFAULT_GRID as DEFAULT_GRID
from otsolve.selection.validation import cross_validate_maxent as cross_validate_maxent
