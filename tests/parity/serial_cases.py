from otsolve import (
    audit,
    derive,
    read_project,
    read_tableaux,
    serial_basis,
    serial_check,
    serial_typology,
)
from tests.parity.case import Case
from tests.running import EXAMPLES

FILE, TYPED = EXAMPLES / "lenition.toml", EXAMPLES / "lenition-typed.csv"
RANKING = "MaxOnset >> *CC >> Max >> *VTV, Ident"
project = read_project(FILE)

CASES = [
    Case(
        derive,
        (project,),
        {"ranking": RANKING},
        ["evaluate", FILE, "--serial", "--ranking", RANKING],
    ),
    Case(serial_check, (project,), {}, ["check", FILE, "--serial"]),
    Case(serial_basis, (project,), {"kind": "mib"}, ["basis", FILE, "--serial", "--kind=mib"]),
    Case(serial_typology, (project,), {"basis": True}, ["typology", FILE, "--serial", "--basis"]),
    Case(audit, (read_tableaux(TYPED), project), {}, ["audit", TYPED, "--project", FILE]),
]
