"""The factorial typology of a project under Harmonic Serialism."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise

from otsolve.model.project import Project
from otsolve.model.results.serial import SerialLanguage, SerialTypology
from otsolve.ranking.counting.counter import RankingCounter
from otsolve.ranking.counting.placement import Placement
from otsolve.ranking.ercs.conditions import Conditions
from otsolve.ranking.ercs.table import ErcTable
from otsolve.runtime.errors import require
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report
from otsolve.runtime.stream import Stream
from otsolve.typologies.serial.search import RankingSet, Route, SerialSystem

_Language = tuple[RankingSet, tuple[Route, ...]]


def serial_typology(
    project: Project, *, overt: bool = False, basis: bool = False, limit: int | None = None
) -> Stream[SerialLanguage]:
    """Stream every language that some ranking derives, those with the most rankings first.

    A language is a derivation for each input. Each branch of a tie is a language, unless it
    reaches the same output as another under the same rankings. With ``overt``, languages that
    differ only in their derivations or their structure count as one. With ``basis``, each comes
    with its skeletal basis.

    >>> from otsolve import read_project
    >>> project = read_project("examples/lenition.toml")
    >>> [language.winners for language in serial_typology(project, limit=1)]
    [('patka', 'sabat')]
    """
    require(not (overt and basis), "basis", "off for overt languages, which are unions of ERC sets")
    system = SerialSystem(project)
    inputs = tuple(competition.input for competition in system.competitions)
    gather = partial(SerialTypology, system.constraints.names, inputs)
    return Stream.of(_counted(system, inputs, overt, basis), limit, gather)


def _counted(
    system: SerialSystem, inputs: Sequence[str], overt: bool, basis: bool
) -> Iterator[SerialLanguage]:
    groups: dict[tuple[tuple[str, ...], RankingSet | None], list[_Language]] = {}
    for rankings, routes in _languages(system, inputs):
        winners = tuple(system.label(route[-1].texts, overt) for route in routes)
        groups.setdefault((winners, None if overt else rankings), []).append((rankings, routes))
    counted = [(_count([g for g, _ in some]), key[0], some[0]) for key, some in groups.items()]
    for count, winners, (rankings, routes) in sorted(counted, key=lambda item: (-item[0], item[1])):
        derivations = () if overt else tuple(map(system.derivation, inputs, routes))
        yield SerialLanguage(winners, (), count, rankings.basis * basis, derivations=derivations)


def _languages(system: SerialSystem, inputs: Sequence[str]) -> list[_Language]:
    """The languages of each input in turn divide those of the inputs before it."""
    languages: list[_Language] = [(system.a_priori, ())]
    for done, typed in enumerate(inputs, 1):
        divided: list[_Language] = []
        ways: dict[RankingSet, dict[tuple[str, RankingSet], Route]] = {}
        for given, before in languages:
            if given not in ways:
                ways[given] = {}
                for rankings, [route], _ in system.endings(typed, given):
                    ways[given].setdefault((system.label(route[-1].texts), rankings), route)
            divided += [
                (rankings, (*before, route)) for (_, rankings), route in ways[given].items()
            ]
            enforce("states", len(divided) * done, "the typology", "use fewer inputs")
        languages = divided
        report("inputs", done, len(inputs))
    return languages


def _count(sets: Sequence[RankingSet]) -> int:
    """The rankings in any of some sets of them. Those of the branches of a tie overlap."""
    table = ErcTable.of([*chain(*(rankings.basis for rankings in sets))], sets[0].table.size)
    ends = pairwise(accumulate((len(rankings.basis) for rankings in sets), initial=0))
    options = tuple((1 << end) - (1 << start) for start, end in ends)
    placement = Placement(Conditions(table, 0, (options,)))
    return RankingCounter(placement).count(placement.start)
