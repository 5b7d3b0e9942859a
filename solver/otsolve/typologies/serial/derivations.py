"""The derivations that a ranking gives, with the tableau of each step."""

from collections.abc import Iterator, Sequence
from itertools import chain

from otsolve.model.project import Project
from otsolve.model.results.serial import Derivation, Derivations
from otsolve.model.tableaux import Candidate, Tableau, Tableaux
from otsolve.phonology.system import TIES
from otsolve.ranking.hierarchy import Hierarchy
from otsolve.runtime.errors import require
from otsolve.runtime.progress import report
from otsolve.typologies.evaluation import joined, ranked
from otsolve.typologies.serial.search import Route, SerialSystem, StepTableau


def derive(project: Project, *, ranking: str | Sequence[str | Sequence[str]] = ()) -> Derivations:
    """The derivation of each input under a ranking of all the constraints.

    A tie gives several derivations, except that a tie with the unchanged form converges. A stratum
    stands for every order of its constraints, and where those disagree the input is ``undecided``.

    >>> from otsolve import read_project
    >>> ranking = "MaxOnset >> *CC >> Max >> *VTV >> Ident"
    >>> derive(read_project("examples/lenition.toml"), ranking=ranking).winners
    ('paga', 'sabat')
    """
    require(ranking, "ranking", 'given, as in "Onset >> Dep >> Max"')
    system = SerialSystem(project)
    constraints = system.constraints
    hierarchy = Hierarchy.typed(constraints, ranking)
    require(hierarchy.strata, "ranking", "strata, since derivations do not take a partial order")
    given = system.ranked(constraints.strata(ranking))
    derivations, tableaux, complete = list[Derivation](), list[Tableau](), True
    winners, errors, undecided = [], [], []
    for done, competition in enumerate(system.competitions, 1):
        typed = competition.input
        endings = list(system.endings(typed, given, TIES))
        routes = [route for ending in endings for route in ending.routes]
        found = dict.fromkeys(system.derivation(typed, route) for route in routes)
        derivations += found
        tableaux += _tableaux(system, typed, routes)
        winners.append(joined(derivation.steps[-1] for derivation in found))
        outputs = [text for route in routes for text in route[-1].texts]
        if not all(any(map(form.is_met_by, outputs)) for form in competition.observed):
            errors.append(typed)
        if any(ending.rankings is not given for ending in endings):
            undecided.append(typed)
        complete = complete and not any(ending.more for ending in endings)
        report("inputs", done, len(system.competitions))
    return Derivations(
        tuple(derivations),
        tuple(winners),
        ranked(Tableaux.of(constraints, tableaux), hierarchy),
        tuple(errors),
        tuple(undecided),
        observed=any(competition.observed for competition in system.competitions),
        complete=complete,
    )


def _tableaux(system: SerialSystem, typed: str, routes: Sequence[Route]) -> Iterator[Tableau]:
    names: dict[StepTableau, str] = {}
    for route in routes:
        for number, branch in enumerate(route):
            names.setdefault(branch.move.step, f"{typed}, {system.step_name(route, number)}")
    for step, name in names.items():
        candidates = sorted(chain(*(m.candidates for m in step.moves)), key=lambda c: c.changed)
        rows = dict.fromkeys((system.label((c.text,)), c.violations) for c in candidates)
        yield Tableau(name, [Candidate(*row) for row in rows])
