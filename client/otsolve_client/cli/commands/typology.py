"""Commands about what a system of tableaux can generate."""

import otsolve
from otsolve_client.cli.inputs import Uses, offer
from otsolve_client.cli.options import Commands, limit_option, option_of

commands = Commands()

offer(
    commands,
    otsolve.contenders,
    "List the candidates that can win, and what bounds the rest.",
    option_of(
        otsolve.contenders, "explain", help="Name the bounders of this many losers an input."
    ),
    uses=Uses.A_PRIORI,
)
offer(
    commands,
    otsolve.typology,
    "List every language, with its exact number of rankings.",
    option_of(otsolve.typology, "overt", help="Group languages by their overt forms."),
    option_of(otsolve.typology, "basis", help="Give each language's skeletal basis."),
    limit_option,
    uses=Uses.A_PRIORI,
    serial="serial_typology",
)
offer(
    commands,
    otsolve.t_order,
    "List the mappings that imply others in every language.",
    option_of(otsolve.t_order, "overt", help="Pair inputs with overt forms, not with parses."),
    uses=Uses.A_PRIORI,
)


@commands.group()
def hg() -> None:
    """Harmonic Grammar: weights, and the typology that weights give."""


offer(hg, otsolve.hg_weights, "Find weights that fit the data, or a proof that there are none.")
offer(
    hg,
    otsolve.hg_typology,
    "List every language that weights give, beside its rankings in OT.",
    limit_option,
    uses=Uses.A_PRIORI,
)
