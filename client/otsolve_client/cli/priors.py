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

_FOR_EACH = "sigma2", "mu", "lower", "upper"
"""The settings that a single constraint may have for itself."""
_number: Callable[[Any], Any] = click.FLOAT


@dataclass(frozen=True)
class _Setting:
    """The numbers given for all constraints, and those given for one by its name."""

    general: list[float]
    named: dict[str, float]


def _parse(context: click.Context, option: click.Parameter, values: list[str]) -> _Setting | None:
    """Each value is ``NAME=X``, or ``X``, or several such numbers with commas between."""
    general, named = list[float](), []
    for value in values:
        if "=" in value and option.name not in _FOR_EACH:
            raise click.BadParameter("it takes a number for all constraints, not NAME=X")
        if "=" in value:
            named.append(Assignment(click.FLOAT).convert(value, option, context))
        elif re.search(r",\s*0\d+(,|$)", value):
            raise click.BadParameter(f'write "{value}" without separators of thousands')
        else:
            general += map(_number, value.split(","))
    return _Setting(general, one_each(named, option.opts[0])) if values else None


@dataclass(frozen=True)
class PriorOptions:
    """What the user said about the prior, to be laid over whatever holds by default."""

    sigma2: _Setting | None
    mu: _Setting | None
    bias: _Setting | None
    l1: _Setting | None
    lower: _Setting | None
    upper: _Setting | None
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
        for name in _FOR_EACH:
            field, typed = f"{name}_of", getattr(self, name) or _Setting([], {})
            changes[field] = {**getattr(default, field), **getattr(filed, field), **typed.named}
        general = self._general()
        if self.negative:
            if "lower" in general:
                raise click.UsageError("--negative has no effect: --lower sets the least weight")
            changes["lower"] = -math.inf
        choices = (dict(zip(general, values, strict=True)) for values in product(*general.values()))
        return [replace(default, **changes | choice) for choice in choices]

    def _general(self) -> dict[str, list[Any]]:
        settings = vars(self).items()
        return {name: s.general for name, s in settings if isinstance(s, _Setting) and s.general}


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
        text += f"  [default: {getattr(shown, name):g}]"
        return click.option(f"--{name}", multiple=True, callback=_parse, metavar=metavar, help=text)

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
