"""Whether any ranking fits the data, with a witness or a reason."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from otsolve.model.bits import RowSet
from otsolve.model.erc import ErcSet
from otsolve.model.project import Project
from otsolve.model.results.ranking import Check, EngineName, Outputs, Parse
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.engines.conflict import conflicting_rows
from otsolve.ranking.engines.selection import decide
from otsolve.ranking.ercs.demotion import demote
from otsolve.ranking.ercs.evidence import Evidence
from otsolve.runtime.errors import LimitError

if TYPE_CHECKING:
    from otsolve.ranking.declared.error_driven import Question

_MOST_CELLS_FOR_STRATA = 400
"""In mappings times constraints. For a project, strata cost many times what one ranking does."""


def check(data: Tableaux | ErcSet | Project, *, engine: EngineName = "auto") -> Check:
    """Find strata and a ranking under which every observed form wins, or a minimal conflict.

    A named ``engine`` is obeyed or refused. The answer says which one ran.

    >>> from otsolve import ErcSet
    >>> [str(pair.erc) for pair in check(ErcSet.parse("WLe", "WeL", "LWe")).conflict]
    ['WLe', 'LWe']
    """
    if not isinstance(data, Project):
        return _check_listed(data, engine)
    found = _checking(data, engine).ask(data)
    if not found.consistent or data.phonology is None:
        return found
    # Those strata hold for the losers that were listed, and others may tell against them.
    if len(data.mappings) * len(data.constraints) <= _MOST_CELLS_FOR_STRATA:
        with suppress(LimitError):
            return replace(found, strata=_check_listed(with_losers(data), "auto").strata)
    return replace(found, strata=())


def _check_listed(data: Tableaux | ErcSet, engine: EngineName) -> Check:
    found = examine(data, engine)
    if found.order is None:
        return Check(**found.verdict, engine=found.engine)
    (rows, parses), names = found.parsed(), data.constraints.ranking
    strata, _ = demote(found.evidence.conditions.table, rows)
    return Check(
        **found.verdict,
        ranking=names(found.order),
        parses=parses,
        engine=found.engine,
        strata=tuple(tuple(names(stratum)) for stratum in strata),
    )


@dataclass(frozen=True)
class Examination:
    """The first step of every question about observed data.

    Attributes:
        order: The columns of a ranking that fits, if there is one.
        engine: The engine that decided.
        verdict: The fields of a ``Verdict``, for the answer to start from.
    """

    evidence: Evidence
    order: list[int] | None
    engine: EngineName
    verdict: dict[str, Any]

    def parsed(self) -> tuple[RowSet, tuple[Parse, ...]]:
        """The rows that hold once each form has the parse that wins here, and those parses."""
        assert self.order is not None
        conditions = self.evidence.conditions
        options = conditions.met_by(self.order)
        return conditions.required | sum(options), tuple(map(self.evidence.parse, options))


def examine(data: Tableaux | ErcSet | Project, engine: EngineName | None = None) -> Examination:
    """Decide consistency, with the named engine or else with whichever is quickest."""
    data = with_losers(data)
    verdict, varying = observed_forms(data)
    # Variation settles the matter, and is the conflict that explains it best.
    evidence = Evidence.of(data, varying)
    order, ran = decide(evidence.conditions, engine)
    verdict["consistent"] = order is not None
    verdict["ties"] = (evidence if varying is None else Evidence.of(data)).ties()
    if order is None:
        verdict["conflict"] = tuple(map(evidence.pair, conflicting_rows(evidence.conditions)))
    return Examination(evidence, order, ran, verdict)


def with_losers(data: Tableaux | ErcSet | Project) -> Tableaux | ErcSet:
    """The data or, for a project, tableaux that allow just the rankings that its GEN does."""
    if not isinstance(data, Project):
        return data
    from otsolve.ranking.declared.sufficient import sufficient_tableaux

    return sufficient_tableaux(data, _checking(data, "auto"))


def _checking(project: Project, engine: EngineName) -> "Question[Check]":
    from otsolve.ranking.declared.error_driven import Question, RankedEval

    return Question(
        partial(_check_listed, engine=engine),
        lambda found: RankedEval.of(project.constraints, found.ranking),
        lambda found: {pair.input for pair in found.conflict},
    )


def nothing_observed(data: Tableaux | ErcSet) -> bool:
    """Whether the data are tableaux in which no input has an observed output."""
    return isinstance(data, Tableaux) and not data.frequencies.any()


def observed_forms(data: Tableaux | ErcSet) -> tuple[dict[str, Any], list[int] | None]:
    """The fields of a ``Verdict`` that take no solving, and the forms of the first variation."""
    verdict: dict[str, Any] = {"constraints": data.constraints.names}
    if isinstance(data, ErcSet):
        return verdict, None
    forms = data.forms
    [observed] = forms.frequencies.nonzero()
    of_tableau: dict[int, list[int]] = {}
    for form, tableau in zip(observed.tolist(), forms.tableau[observed].tolist(), strict=True):
        of_tableau.setdefault(tableau, []).append(form)
    varying = {t: some for t, some in of_tableau.items() if len(some) > 1 and not _tie(data, some)}
    verdict["nothing_observed"] = not of_tableau
    verdict["unobserved"] = tuple(x for t, x in enumerate(data.inputs) if t not in of_tableau)
    verdict["variation"] = tuple(
        Outputs(data.inputs[t], tuple(data.outputs[c] for c in forms.first[some].tolist()))
        for t, some in varying.items()
    )
    return verdict, next(iter(varying.values()), None)


def _tie(tableaux: Tableaux, forms: list[int]) -> bool:
    """Whether these forms of one input have a profile of violations in common."""
    shared: set[tuple[float, ...]] | None = None
    for form in forms:
        profiles = set(map(tuple, tableaux.dense[tableaux.forms.parses(form)].tolist()))
        shared = profiles if shared is None else shared & profiles
        if not shared:
            return False
    return True
