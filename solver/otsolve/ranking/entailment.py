"""What follows from data: other data, and the dominations that hold in every ranking."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations

from otsolve.model.bits import members
from otsolve.model.constraints import Domination
from otsolve.model.erc import Erc, ErcSet
from otsolve.model.project import Project
from otsolve.model.results.ranking import Comparison, Dominations
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import examine, nothing_observed, with_losers
from otsolve.ranking.engines.selection import load_engine, solve
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.demotion import demote, order_for
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.ranking.ercs.fusion import reduce_to_basis
from otsolve.runtime.errors import InputError


def compare(first: Tableaux | ErcSet | Project, second: Tableaux | ErcSet | Project) -> Comparison:
    """Whether each set of data entails the other. Constraints are matched by name.

    >>> from otsolve import ErcSet
    >>> answer = compare(ErcSet.parse("WLe", "eWL"), ErcSet.parse("WeL"))
    >>> answer.entails, answer.equivalent
    (True, False)
    """
    first, second = with_losers(first), with_losers(second)
    columns = [second.constraints.index(name, "second") for name in first.constraints]
    if extra := set(range(len(second.constraints))) - set(columns):
        cause = f'only the second set has the constraint "{second.constraints.names[min(extra)]}"'
        raise InputError(f"{cause} (add it to both)", "first")
    one, other = Evidence.of(first).conditions, Evidence.of(second).conditions
    other = replace(other, table=other.table.select(columns))
    orders = counterexample(one, other), counterexample(other, one)
    only_first, only_second = (first.constraints.ranking(o) if o else None for o in orders)
    entails, entailed = only_first is None, only_second is None
    vacuous = nothing_observed(first) or nothing_observed(second)
    return Comparison(entails, entailed, entails and entailed, only_first, only_second, vacuous)


def dominations(data: Tableaux | ErcSet | Project) -> Dominations:
    """Every "A >> B" that holds in all the rankings that fit.

    >>> from otsolve import ErcSet
    >>> list(map(str, dominations(ErcSet.parse("WWL", "WLe")).dominations))
    ['C1 >> C2', 'C1 >> C3']
    """
    found = examine(data)
    if found.order is None:
        return Dominations(**found.verdict)
    conditions, columns = found.evidence.conditions.narrowed()
    names = data.constraints.ranking(columns)
    narrow_column = {column: i for i, column in enumerate(columns)}
    witness = [narrow_column[column] for column in found.order if column in narrow_column]
    pairs = sorted(_entailed_dominations(conditions, witness))
    always = tuple(Domination(names[a], names[b]) for a, b in pairs)
    return Dominations(**found.verdict, dominations=always)


def counterexample(premises: Conditions, conclusions: Conditions) -> list[int] | None:
    """The columns of a ranking that satisfies the premises and not the conclusions."""
    table, witness = conclusions.table, solve(premises)
    if witness is None or table.violated(witness) & conclusions.required:
        return witness
    required = [erc for erc, _ in reduce_to_basis(table, conclusions.required, "skeletal")]
    choices = [list(map(table.ercs, choice)) for choice in conclusions.choices]
    if premises.choices:
        choices.insert(0, [required])
    else:
        for erc in required:
            if order := _violating(premises, erc):
                return order
    for choice in choices:
        # A choice fails when each of its options has an ERC with an L above all its Ws.
        denials = [
            [Erc(1 << l, erc.w, erc.size) for erc in option for l in members(erc.l)]
            for option in choice
        ]
        if order := solve(premises.with_choices(denials)):
            return order
    return None


def _violating(premises: Conditions, erc: Erc) -> list[int] | None:
    """A ranking for consistent premises without choices, under which ``erc`` is false."""
    strata, rest = demote(premises.table, premises.required, erc.w)
    top = list(chain.from_iterable(strata))
    if not any(erc.l >> column & 1 for column in top):
        return None
    return list(dict.fromkeys([*top, *(order_for(premises.table, rest) or ())]))


def _entailed_dominations(conditions: Conditions, witness: list[int]) -> Iterator[tuple[int, int]]:
    """The pairs of columns whose order is the same in every ranking as in ``witness``."""
    table = conditions.table
    if not conditions.choices:
        undecided = conditions.required & table.demanding
        for high in witness:
            if undecided & table.w[high]:  # or else it decides no row, and could go to the bottom
                undecided &= ~table.w[high]
                _, residue = demote(table, conditions.required, withheld=1 << high)
                yield from ((high, low) for low, loses in enumerate(table.l) if loses & residue)
        return
    untested = set(combinations(witness, 2))
    engine = load_engine(conditions)
    while untested:
        high, low = untested.pop()
        if (order := engine.solve([(low, 1 << high)])) is None:
            yield high, low
        else:
            position = {column: i for i, column in enumerate(order)}
            untested = {(a, b) for a, b in untested if position[a] < position[b]}
