from otsolve.formats.project.reader import read_project
from otsolve.lexicon.solve.solution import solve_urs
from tests.parity.case import Case
from tests.running import EXAMPLES

CASES = [
    Case(solve_urs, (read_project(path),), argv=["ur", "solve", path])
    for path in (EXAMPLES / f"{name}.toml" for name in ("paka", "harmony", "french"))
]
