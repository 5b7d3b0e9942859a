"""The options of a MaxEnt fit: the prior on the weights, and the search for them."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, wraps
from itertools import product
from typing import Any, Literal

import click

from otsolve.formats.files import read_priors
from otsolve.model.prior import Prior
from otsolve_client.cli.options import (
    Assignment,
    Decorator,
    assignments,
    gathered,
    one_each,
    option_of,
    stack,
)

_Setting = tuple[str, float]
"""A constraint's name and its number, or no name and a number for all of them."""


_number: Callable[[Any], Any] = click.FLOAT


def _parse(value: str) -> list[_Setting]:
    """``NAME=X``, or ``X``, or several such numbers with commas between."""
    if "=" in value:
        return [Assignment(click.FLOAT).convert(value, None, None)]
    numbers = value.split(",")
    if any(re.fullmatch(r"\s*0\d+", number) for number in numbers[1:]):
        raise click.BadParameter(f'write "{value}" without separators of thousands')
    return [("", _number(number)) for number in numbers]


@dataclass(frozen=True)
class PriorOptions:
    """What the user said about the prior, to be laid over whatever holds by default."""

    sigma2: tuple[list[_Setting], ...]
    mu: tuple[list[_Setting], ...]
    bias: tuple[list[_Setting], ...]
    l1: tuple[list[_Setting], ...]
    lower: tuple[list[_Setting], ...]
    upper: tuple[list[_Setting], ...]
    negative: bool
    fixed: dict[str, float]
    priors: str | None
    priors_give: Literal["sigma", "sigma2"] | None

    def over(self, default: Prior, encoding: str | None = None) -> Prior:
        """The one prior that the options describe."""
        for name, values in self._general().items():
            if len(values) > 1:
                raise click.UsageError(f"--{name} takes one number, with no commas in it")
        return self.grid(default, encoding)[0]

    def grid(self, default: Prior, encoding: str | None = None) -> list[Prior]:
        """A prior for every combination of the numbers given."""
        if self.priors_give and not self.priors:
            raise click.UsageError("--priors-give has no effect: it describes the file of --priors")
        filed = default
        if self.priors:
            filed = read_priors(self.priors, spread=self.priors_give, encoding=encoding)
        changes: dict[str, Any] = {"fixed": {**default.fixed, **self.fixed}}
        for name in "sigma2", "mu", "lower", "upper":
            field = f"{name}_of"
            named = one_each(((c, x) for c, x in self._settings(name) if c), f"--{name}")
            changes[field] = {**getattr(default, field), **getattr(filed, field), **named}
        for name in "bias", "l1":
            if any(constraint for constraint, _ in self._settings(name)):
                raise click.UsageError(f"--{name} takes a number for all constraints, not NAME=X")
        general = self._general()
        if self.negative:
            if "lower" in general:
                raise click.UsageError("--negative has no effect: --lower sets the least weight")
            changes["lower"] = -math.inf
        choices: list[dict[str, Any]] = [
            dict(zip(general, values, strict=True)) for values in product(*general.values())
        ]
        return [replace(default, **changes | choice) for choice in choices]

    def _settings(self, name: str) -> list[_Setting]:
        return [setting for given in getattr(self, name) for setting in given]

    def _general(self) -> dict[str, list[float]]:
        names = "sigma2", "mu", "bias", "l1", "lower", "upper"
        given = {name: [x for c, x in self._settings(name) if not c] for name in names}
        return {name: values for name, values in given.items() if values}


def search_options(operation: Callable[..., Any]) -> Decorator:
    """The options of the search for the best weights, with an operation's defaults."""
    option = partial(option_of, operation)
    return stack(
        option("restarts", help="Random starts, when structure is hidden."),
        option(
            "solver_start",
            "--solver-start/--no-solver-start",
            help="Start from the solver's grammar too, when structure is hidden.",
        ),
        option("seed", help="The seed of whatever is random."),
        option("tolerance", help="The projected gradient at which to stop."),
        option("max_iterations", help="The most steps from each start."),
    )


def with_prior(shown: Prior) -> Decorator:
    """Give a command the options about the prior, gathered into the argument ``prior``.

    The help quotes the defaults of ``shown``.
    """

    def setting(name: str, text: str, metavar: str = "[NAME=]X") -> Decorator:
        described = f"{text}  [default: {getattr(shown, name):g}]"
        return click.option(
            f"--{name}", type=_parse, multiple=True, metavar=metavar, help=described
        )

    options = stack(
        setting("sigma2", "The variance of the Gaussian prior; inf for none."),
        setting("mu", "The mean of the prior."),
        setting("bias", "The strength of the bias for markedness over faithfulness.", "X"),
        setting("l1", "The strength of the L1 penalty.", "X"),
        click.option("--priors", metavar="FILE", help="A mean and a spread for each constraint."),
        click.option(
            "--priors-give",
            type=click.Choice(["sigma", "sigma2"]),
            help="Which spread that file has, if no header says.",
        ),
        setting("lower", "The least weight."),
        setting("upper", "The greatest weight."),
        click.option("--negative", is_flag=True, help="Allow negative weights."),
        assignments("--fix", "fixed", click.FLOAT, "NAME=X", "Hold a weight at this value."),
    )

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            prior = gathered(PriorOptions, given)
            command(prior=prior, **given)

        return options(run)

    return decorate
