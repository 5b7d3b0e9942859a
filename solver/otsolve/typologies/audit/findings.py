"""The audit of typed tableaux."""

from collections.abc import Mapping
from dataclasses import replace

from otsolve.model.constraints import Domination
from otsolve.model.project import Project
from otsolve.model.results.audit import Audit, Forgotten
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.system import Competition, DeclaredSystem
from otsolve.ranking.consistency import examine
from otsolve.ranking.declared.error_driven import ListedCandidates
from otsolve.runtime.errors import InputError
from otsolve.typologies.audit.forgotten import LoserSearch
from otsolve.typologies.audit.marks import Recount, spoken
from otsolve.typologies.audit.names import matched_columns


def audit(tableaux: Tableaux, project: Project) -> Audit:
    """Find the marks that typed tableaux miscount, and the candidates that they forget.

    The project gives GEN and CON, and its own data play no part. The rankings that the tableaux
    allow are worked out from the right marks, on all of the project's constraints.

    >>> from otsolve import Tableaux, read_project
    >>> typed = Tableaux.from_dict(
    ...     ["*VTV", "Ident"], {"/ata/": {"ata": [1, 0], "ada": [0, 2]}}, {"/ata/": "ada"})
    >>> found = audit(typed, read_project("examples/lenition.toml"))
    >>> [(cell.candidate, cell.counted) for cell in found.miscounted], found.forgotten[0].candidate
    ([('ada', 1.0)], 'aa')
    """
    if project.phonology is None:
        raise InputError("an audit needs a declared GEN and CON, not listed tableaux", "project")
    if not (columns := matched_columns(tableaux.constraints, project.phonology)):
        raise InputError(
            "no constraint of the tableaux is one of the project's, which are "
            f"{', '.join(project.constraints)} (name them alike)",
            "tableaux",
        )
    system = _system(tableaux, project, columns)
    recount = Recount(tableaux, system.gen, columns)
    if not recount.found:
        first = recount.impossible[0]
        cause = f'as with "{first.candidate}": {first.reason}'
        raise InputError(f"the project can make none of the candidates, {cause}", "tableaux")
    system.competitions = [Competition(system.gen, *entry) for entry in recount.observed.items()]
    names, forgotten, consistent, conflict = project.constraints.names, list[Forgotten](), True, ()
    if system.competitions:
        listing = ListedCandidates(system)
        for competition in system.competitions:
            listing.add(competition, (path for _, path in recount.found[competition.input]))
        typed = examine(listing.tableaux())
        if typed.order is None:
            consistent, conflict = False, typed.verdict["conflict"]
        else:
            search = LoserSearch(listing, typed.evidence.conditions, typed.order)
            forgotten = [f for c in system.competitions for f in search.forgotten(c, recount)]
            consistent = search.consistent
    return Audit(
        constraints=names,
        passed=not (recount.miscounted or recount.impossible or forgotten or conflict),
        miscounted=tuple(recount.miscounted),
        impossible=tuple(recount.impossible),
        forgotten=tuple(forgotten),
        conflict=conflict,
        consistent=consistent,
        undeclared=tuple(n for c, n in enumerate(tableaux.constraints) if c not in columns),
        untyped=tuple(n for c, n in enumerate(names) if c not in columns.values()),
        unobserved=tuple(x for x in dict.fromkeys(tableaux.inputs) if x not in recount.observed),
    )


def _system(tableaux: Tableaux, project: Project, columns: Mapping[int, int]) -> DeclaredSystem:
    """The project's system, with the IPA of the typed forms and the typed a priori rankings."""
    name = {tableaux.constraints.names[c]: project.constraints.names[columns[c]] for c in columns}
    a_priori = [
        Domination(name[given.higher], name[given.lower])
        for given in tableaux.constraints.a_priori
        if given.higher in name and given.lower in name
    ]
    forms = (*project.forms, *tableaux.inputs, *map(spoken, tableaux.outputs))
    bare = replace(project, words=(), mappings=(), inputs=forms)
    return DeclaredSystem(bare.declare(a_priori=a_priori))
