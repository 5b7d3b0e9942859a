"""``otsolve stochastic learn``: the online learners."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import click
from click.core import ParameterSource

from otsolve.formats.grammar import read_any_grammar
from otsolve.model.constraints import Constraints
from otsolve.model.grammar import Grammar
from otsolve.model.results.variation.online import UpdateRule
from otsolve.model.stochastic import NoiseVariant
from otsolve.stochastic.online.learning import learn_online
from otsolve_client.cli.commands.stochastic.group import stochastic
from otsolve_client.cli.commands.stochastic.options import noise_option
from otsolve_client.cli.inputs import RANKED, Source, Uses, with_source
from otsolve_client.cli.options import assignments, option_of
from otsolve_client.cli.saving import save_grammar, save_option
from otsolve_client.cli.session import Session


def _list_of(kind: type[int] | type[float], example: str) -> Callable[[str], list[float]]:
    def numbers(text: str) -> list[float]:
        if re.search(r",\s*0\d+(,|$)", text):
            raise ValueError(f'write "{text}" without separators of thousands')
        try:
            return [kind(number) for number in text.split(",")]
        except ValueError:
            raise ValueError(f'"{text}" is not a list of numbers (write it as {example})') from None

    return numbers


@stochastic.command()
@option_of(learn_online, "model", help="Stochastic OT, Noisy HG or MaxEnt. --grammar sets it too.")
@click.option(
    "--rule",
    type=click.Choice(get_args(UpdateRule), case_sensitive=False),
    help="The update.  [default: boersma for ot, and otherwise perceptron]",
)
@click.option("--grammar", metavar="FILE", help="Start from this saved grammar or OTGrammar.")
@assignments(
    "--value", "start", click.FLOAT, "NAME=X", "A first value.  [default: 100 in ot, or 0]"
)
@option_of(learn_online, "bias", help="How much higher markedness starts.")
@noise_option
@click.option("--clip", is_flag=True, help="In hg, count a negative noisy weight as zero.")
@click.option(
    "--exponential", is_flag=True, help="In hg, the weights are the values' exponentials."
)
@option_of(learn_online, "negative", help="Let weights go below zero.")
@click.option(
    "--plasticity",
    type=_list_of(float, "1,0.1"),
    metavar="LIST",
    help="That of each stage.  [default: 1,0.1,0.01,0.001]",
)
@option_of(
    learn_online,
    "trials",
    type=_list_of(int, "5000 or 1000,20000"),
    default="100000",
    metavar="LIST",
    help="Trials in every stage, or in each.",
)
@click.option(
    "--plasticity-noise", type=float, help="The relative spread of steps.  [default: 0.1]"
)
@option_of(learn_online, "runs", "--runs", "-n", help="How many learners to run.")
@option_of(learn_online, "seed", help="The seed of their data and noise.")
@save_option
@with_source(RANKED | Uses.CLASSES)
def learn(
    session: Session, source: Source, grammar: str | None, save: Path | None, **options: Any
) -> object:
    """Learn one form at a time, by the GLA, the perceptron or demotion.

    With -o FILE.png or -o FILE.html, it plots the learning curves. --save keeps the best run.
    """
    if not options["bias"]:
        session.refuse("only --bias uses the classes", "markedness", "faithfulness")
    if options["model"] != "hg" and not grammar:
        session.refuse("it is for --model hg", "clip", "exponential")
    data = source.candidates()
    flags = {name: True for name in ("clip", "exponential") if options.pop(name)}
    options["variant"] = NoiseVariant()
    if grammar:
        _start_from(session, grammar, data.constraints, options)
    options["variant"] = replace(options["variant"], **flags)
    learned = session.call(learn_online, data, **options)
    if save:
        save_grammar(learned.grammar, data, save)
    return learned


def _start_from(
    session: Session, path: str, constraints: Constraints, options: dict[str, Any]
) -> None:
    """Fill in from a grammar whatever was not typed. Its noise goes only with its own model."""
    saved = read_any_grammar(path)
    model, values = (
        ("maxent", saved.weights) if isinstance(saved, Grammar) else (saved.model, saved.values)
    )
    named = *values.items(), *options["start"].items()
    options["start"] = {constraints.names[constraints.index(n, "start")]: v for n, v in named}
    if session.context.get_parameter_source("model") is ParameterSource.DEFAULT:
        options["model"] = model
    if not isinstance(saved, Grammar) and options["model"] == model:
        options["variant"] = saved.variant
        if options["noise"] is None and options["rule"] != "demotion":
            options["noise"] = saved.noise
