from otsolve import Segment, discover_urs, read_paradigms
from tests.parity.case import Case
from tests.running import EXAMPLES

TABLE = EXAMPLES / "paradigms.csv"

CASES = [
    Case(
        discover_urs,
        (read_paradigms(TABLE),),
        {"segments": [Segment("r", {"trill": "+"})]},
        ["ur", "discover", TABLE, "--segment", "r=+trill"],
    )
]
