import otsolve
from tests.parity.case import Case
from tests.running import EXAMPLES

FILE, KNOWN = EXAMPLES / "ngx.toml", EXAMPLES / "ngx-attested.csv"
ngx, known = otsolve.read_project(FILE), otsolve.read_attested(KNOWN)

CASES = [
    Case(otsolve.typology, (ngx,), {"hasse": True}, ["typology", FILE, "--hasse"]),
    Case(otsolve.attested_typology, (ngx, known), {}, ["typology", FILE, "--attested", KNOWN]),
    Case(
        otsolve.hg_attested_typology,
        (ngx, known),
        {},
        ["hg", "typology", FILE, "--attested", KNOWN],
    ),
    Case(otsolve.hg_t_order, (ngx,), {}, ["hg", "t-order", FILE]),
    Case(otsolve.support, (ngx,), {}, ["support", FILE]),
    Case(otsolve.typohedron, (ngx,), {}, ["typohedron", FILE]),
    Case(otsolve.moat, (ngx,), {}, ["moat", FILE]),
]
