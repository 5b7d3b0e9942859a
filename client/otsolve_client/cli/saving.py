"""``--save``: writing a fitted grammar to a file."""

from pathlib import Path

import click

from otsolve.formats.grammar import write_grammar, write_praat_grammar
from otsolve.model.grammar import Grammar
from otsolve.model.project import Project
from otsolve.model.stochastic import StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve_client.cli.options import TO_WRITE
from otsolve_client.cli.status import say

save_option = click.option(
    "--save", type=TO_WRITE, help="Save the grammar as JSON, or for Praat as NAME.OTGrammar."
)


def save_grammar(
    grammar: Grammar | StochasticGrammar, data: Tableaux | Project, path: Path
) -> None:
    """Write a grammar in the format that its name asks for."""
    if path.suffix.casefold() != ".otgrammar":
        write_grammar(grammar, path)
        return

    from otsolve.stochastic.candidates import candidates_for

    for note in write_praat_grammar(grammar, candidates_for(data, grammar), path):
        say(f"{path}: {note}")
