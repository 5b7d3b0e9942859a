"""Which rankings derive the observed outputs, when the derivations are hidden structure.

An observed form is a choice among the derivations that end in it, each of which is a set of ERCs.
There can be exponentially many, so they are listed only for a form that the ranking so far gets
wrong, and at first only those that lead straight to it. A ranking that these allow is a true
answer. A form is blamed for a conflict only once all of its derivations are listed.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

from otsolve.model.bits import RowSet, members
from otsolve.model.erc import Erc
from otsolve.model.project import Project
from otsolve.model.results.ranking import Argument, Check, EngineName, Outputs, Pair, Tie
from otsolve.model.results.serial import SerialBasis
from otsolve.ranking.engines.conflict import conflicting_rows
from otsolve.ranking.engines.selection import decide, load_engine
from otsolve.ranking.entailment import counterexample
from otsolve.ranking.ercs.conditions import Choice, Conditions
from otsolve.ranking.ercs.demotion import demoting_rows, minimal_conflict
from otsolve.ranking.ercs.evidence import a_priori_pair
from otsolve.ranking.ercs.fusion import BasisKind, reduce_to_basis
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import LimitError, require_choice
from otsolve.runtime.limits import enforce, limits
from otsolve.runtime.progress import report
from otsolve.typologies.serial.observed import ObservedForm, Scope
from otsolve.typologies.serial.search import Route, SerialSystem

_Listed = Mapping[ObservedForm, Iterable[Route]]


def serial_check(project: Project, *, engine: EngineName = "auto") -> Check:
    """Find a ranking that derives every observed output from its input, or a minimal conflict.

    The ``parses`` are the derivations, and the ``label`` of a pair names its step.

    >>> from otsolve import read_project
    >>> serial_check(read_project("examples/lenition.toml")).parses[0].hidden
    'patka → paka → paga'
    """
    system = SerialSystem(project)
    fit, verdict = _examine(system, engine)
    if fit.order is None:
        return Check(**verdict, engine=fit.engine)
    parses = tuple(form.parse(route) for form, route in fit.routes.items())
    ranking = system.constraints.ranking(fit.order)
    return Check(**verdict, ranking=ranking, parses=parses, engine=fit.engine)


def serial_basis(project: Project, *, kind: BasisKind = "skeletal") -> SerialBasis:
    """The fewest ERCs whose rankings derive the observed outputs, by whatever steps.

    Where no one set of ERCs says that, the basis is that of the derivations in ``parses``, and is
    not ``exhaustive``.

    >>> from otsolve import read_project
    >>> serial_basis(read_project("examples/lenition.toml")).exhaustive
    True
    """
    require_choice(kind, BasisKind, "kind")
    system = SerialSystem(project)
    fit, verdict = _examine(system, "auto")
    if fit.order is None:
        return SerialBasis(**verdict)
    try:
        listed, complete = _viable_routes(system, fit.routes, Scope.ALL), True
    except LimitError:
        listed, complete = _viable_routes(system, fit.routes, Scope.NEARER), False
    conditions, size = _Evidence(system, listed).conditions, len(system.constraints)
    pairs = _necessary(conditions, _distinct(system, listed))
    necessary = Conditions.of([pair.erc for pair in pairs], size)
    if not (exhaustive := counterexample(necessary, conditions) is None):
        pairs = _distinct(system, {form: [route] for form, route in fit.routes.items()})
    table = ErcTable.of([pair.erc for pair in pairs], size)
    arguments = tuple(
        Argument(erc, tuple(pairs[row] for row in demoting_rows(table, fused, erc.l, erc.w)))
        for erc, fused in reduce_to_basis(table, table.demanding, kind)
    )
    parses = () if exhaustive else tuple(form.parse(route) for form, route in fit.routes.items())
    return SerialBasis(
        **verdict,
        ercs=arguments,
        parses=parses,
        exhaustive=exhaustive and complete,
        complete=complete,
    )


class _Evidence:
    """The conditions that some derivations put on a ranking, with the source of each row."""

    def __init__(self, system: SerialSystem, listed: _Listed) -> None:
        size = len(system.constraints)
        self.pairs, self.forms = _a_priori(system), dict[int, ObservedForm]()
        required, choices = (1 << len(self.pairs)) - 1, list[Choice]()
        for form, routes in listed.items():
            options = tuple(self._add(form, list(form.pairs(route)), size) for route in routes)
            if len(options) == 1:
                required |= options[0]
            elif all(options):
                choices.append(options)
        table = ErcTable.of([pair.erc for pair in self.pairs], size)
        self.conditions = Conditions(table, required, tuple(choices))

    def _add(self, form: ObservedForm, pairs: list[Pair], size: int) -> RowSet:
        table, first = ErcTable.of([pair.erc for pair in pairs], size), len(self.pairs)
        self.pairs += map(pairs.__getitem__, table.strongest(table.demanding))
        self.forms |= dict.fromkeys(range(first, len(self.pairs)), form)
        return (1 << len(self.pairs)) - (1 << first)


@dataclass(frozen=True)
class _Fit:
    """The columns of a ranking with the derivation of each form under it, or else a conflict."""

    engine: EngineName
    order: list[int] | None
    routes: Mapping[ObservedForm, Route]
    conflict: Sequence[Pair] = ()


def _examine(system: SerialSystem, engine: EngineName) -> tuple[_Fit, dict[str, Any]]:
    """The fit to all the data, and the fields of a ``Verdict``."""
    heard = {c: [ObservedForm(system, c, form) for form in c.observed] for c in system.competitions}
    alone = {c: _fit(system, forms, engine) for c, forms in heard.items() if len(forms) > 1}
    varying = [c for c, fit in alone.items() if fit.order is None]
    # Variation settles the matter, and is the conflict that explains it best.
    fit = alone[varying[0]] if varying else _fit(system, [*chain(*heard.values())], engine)
    return fit, {
        "constraints": system.constraints.names,
        "consistent": fit.order is not None,
        "conflict": tuple(fit.conflict),
        "variation": tuple(Outputs(c.input, tuple(f.output for f in heard[c])) for c in varying),
        "ties": _ties(system, fit),
        "unobserved": tuple(c.input for c, forms in heard.items() if not forms),
        "nothing_observed": not any(heard.values()),
    }


def _fit(system: SerialSystem, forms: Sequence[ObservedForm], engine: EngineName) -> _Fit:
    listed: dict[ObservedForm, Iterable[Route]] = {}
    scopes: dict[ObservedForm, Scope] = {}
    while True:
        evidence = _Evidence(system, listed)
        order, ran = decide(evidence.conditions, engine)
        if order is None:
            rows = conflicting_rows(evidence.conditions)
            blamed = dict.fromkeys(evidence.forms[row] for row in rows if row in evidence.forms)
            form = min(blamed, key=lambda form: (scopes[form], len(form.input)))
            if scopes[form] is Scope.ALL:
                return _Fit(ran, None, {}, [evidence.pairs[row] for row in rows])
            scopes[form] = Scope(scopes[form] + 1)
            listed[form] = form.routes(system.a_priori, scopes[form]).values()
            continue
        rankings, routes = system.ranked([[column] for column in order]), {}
        for form in forms:
            if not (derived := form.routes(rankings)):
                break
            routes[form] = derived[rankings]
            report("mappings tested", len(routes), len(forms))
        else:
            return _Fit(ran, order, routes)
        for scope in Scope:
            if found := form.routes(system.a_priori, scope):
                listed[form], scopes[form] = found.values(), scope
                break
            if scope is Scope.NEARER and form.lacks_a_change and not form.unranked_route():
                raise form.refusal()
        else:
            return _Fit(ran, None, {}, _why_not(form))


def _why_not(form: ObservedForm) -> list[Pair]:
    """What goes wrong on the straight way to a form that no ranking derives."""
    if (route := form.unranked_route()) is None:
        raise form.refusal()
    for number, (move, _, after) in enumerate(route):
        if after and (unchanged := [c.text for c in move.candidates if not c.changed]):
            return [form.pair(route, number, move.step.moves.index(move), unchanged[0])]
    pairs = [*form.pairs(route), *_a_priori(form.system)]
    table = ErcTable.of([pair.erc for pair in pairs], len(form.system.constraints))
    return [pairs[row] for row in minimal_conflict(table, table.demanding)]


def _ties(system: SerialSystem, fit: _Fit) -> tuple[Tie, ...]:
    """The unobserved outputs that the ranking derives too."""
    if fit.order is None:
        return ()
    rankings, ties = system.ranked([[column] for column in fit.order]), []
    for form in fit.routes:
        ends = (ending.routes[0][-1] for ending in system.endings(form.input, rankings))
        rivals = dict.fromkeys(
            system.label((text,), overt=True)
            for end in ends
            for text in end.texts
            if not any(other.is_met_by(text) for other in form.competition.observed)
        )
        ties += [Tie(form.input, form.output, tuple(rivals))] * bool(rivals)
    return tuple(ties)


def _viable_routes(
    system: SerialSystem, fitting: Mapping[ObservedForm, Route], scope: Scope
) -> _Listed:
    """The derivation that fits each form, and those others that the shorter forms leave open.

    A search for all of them stops with an error at the limit, and a narrower one keeps what it has.
    """
    listed, known, size = {}, system.a_priori, len(system.constraints)
    spent = system.spent
    for done, form in enumerate(sorted(fitting, key=lambda form: len(form.target.text)), 1):
        fits = system.rankings_of([*known.basis, *(p.erc for p in form.pairs(fitting[form]))])
        routes = {fits: fitting[form]}
        if scope is Scope.ALL:
            routes |= form.routes(known)
            enforce("states", system.spent - spent, "the search for roundabout derivations")
        elif system.spent - spent < limits().states:
            with suppress(LimitError):
                routes |= form.routes(known, scope)
        listed[form], bases = routes.values(), [Conditions.of(r.basis, size) for r in routes]
        shared = [
            erc
            for erc in dict.fromkeys(chain(*(rankings.basis for rankings in routes)))
            if erc not in known.basis
            and not any(counterexample(basis, Conditions.of([erc], size)) for basis in bases)
        ]
        known = system.rankings_of([*known.basis, *shared]) if shared else known
        report("mappings tested", done, len(fitting))
    return {form: listed[form] for form in fitting}


def _necessary(conditions: Conditions, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs whose ERCs hold in every ranking that meets some conditions."""
    engine, witnesses = load_engine(conditions), list[list[int]]()

    def holds(erc: Erc) -> bool:
        if not all(map(erc.holds, witnesses)):
            return False
        orders = (engine.solve([(column, erc.w)]) for column in members(erc.l))
        if order := next(filter(None, orders), None):
            witnesses.append(order)
        return not order

    return [pair for pair in pairs if holds(pair.erc)]


def _distinct(system: SerialSystem, listed: _Listed) -> list[Pair]:
    """The first pair with each ERC, among those of some derivations and the a priori rankings."""
    first: dict[Erc, Pair] = {}
    steps = (form.pairs(route) for form, routes in listed.items() for route in routes)
    for pair in chain(*steps, _a_priori(system)):
        first.setdefault(pair.erc, pair)
    return list(first.values())


def _a_priori(system: SerialSystem) -> list[Pair]:
    return list(map(a_priori_pair, a_priori_ercs(system.constraints), system.constraints.a_priori))
