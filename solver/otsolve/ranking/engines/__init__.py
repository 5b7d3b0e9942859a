"""The solvers that find a ranking: SAT, CP-SAT and demotion."""
