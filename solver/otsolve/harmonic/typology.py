"""The typology of Harmonic Grammar, its T-order, and its fit to attested languages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from otsolve.harmonic.contenders import unbounded_tableaux
from otsolve.harmonic.search import WeightSearch
from otsolve.harmonic.weights import hg_weights
from otsolve.model.arrays import Floats
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.results.typology import AttestedTypology, Language, TOrder, Typology
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.lattice.contenders import unbounded
from otsolve.runtime.limits import enforce
from otsolve.runtime.stream import Stream
from otsolve.typologies.evaluation import joined
from otsolve.typologies.factorial import FactorialTypology
from otsolve.typologies.structure.attested import AttestedForms
from otsolve.typologies.t_order import implications

T = TypeVar("T")


def hg_typology(tableaux: Tableaux | Project, *, limit: int | None = None) -> Stream[Language]:
    """Stream the languages that weights give, each with its count of rankings.

    Those of OT come first, in the order of ``typology``, so that a language has the same number in
    both. Those that only weights give follow, with a count of 0.

    >>> from otsolve import Tableaux
    >>> tableaux = Tableaux.from_dict("AB", {"x": {"a": [0, 3], "b": [1, 1], "c": [3, 0]}})
    >>> [(language.winners, language.count) for language in hg_typology(tableaux)]
    [(('a',), 1), (('c',), 1), (('b',), 0)]
    """
    tableaux = unbounded_tableaux(tableaux)
    return Stream.of(_languages(tableaux), limit, Typology.over(tableaux))


def hg_attested_typology(
    tableaux: Tableaux | Project, attested: Sequence[Observation] = (), *, observed: bool = False
) -> AttestedTypology:
    """As ``attested_typology``, for the languages that weights give.

    >>> from otsolve import read_attested, read_project
    >>> known = read_attested("examples/ngx-attested.csv")
    >>> hg_attested_typology(read_project("examples/ngx.toml"), known).attested[0].languages
    (10,)
    """
    listed = unbounded_tableaux(tableaux)
    matcher = AttestedForms(tableaux, listed, attested, observed, unbounded, hg_weights)
    return matcher.match(tuple(_within_limit(_languages(listed))))


def hg_t_order(tableaux: Tableaux | Project, *, overt: bool = False) -> TOrder:
    """As ``t_order``, for the languages that weights give (Anttila and Magri 2018).

    >>> from otsolve import read_project
    >>> order = hg_t_order(read_project("examples/ngx.toml"))
    >>> sum(len(mapping.implies) for mapping in order.mappings)
    54
    """
    tableaux = unbounded_tableaux(tableaux)
    search = WeightSearch(tableaux)
    profiles = np.array([won for won, _ in _within_limit(search.languages())])
    return implications(tableaux, search.candidates, profiles, overt)


def _within_limit(languages: Iterable[T]) -> Iterator[T]:
    """The languages of a typology that is to be held whole."""
    for number, language in enumerate(languages, 1):
        enforce("states", number, "the number of languages", "use fewer inputs")
        yield language


def _languages(tableaux: Tableaux) -> Iterator[Language]:
    def named(weights: Floats) -> dict[str, float]:
        return dict(zip(tableaux.constraints.names, weights.tolist(), strict=True))

    ranked, search = FactorialTypology(tableaux), WeightSearch(tableaux)
    profile_of = {tied[0]: profile for profile, tied in enumerate(search.candidates)}
    profiles = np.array([profile_of[tied[0]] for tied in ranked.table.candidates])[ranked.profiles]
    for language, weights in zip(ranked.languages(), search.weights(profiles), strict=True):
        yield replace(language, weights=named(weights))
    given = {won.tobytes() for won in profiles}
    labels = np.array([joined(map(tableaux.label, tied)) for tied in search.candidates], object)
    for won, weights in search.languages():
        if won.tobytes() not in given:
            candidates = sorted(c for profile in won.tolist() for c in search.candidates[profile])
            yield Language(tuple(labels[won]), tuple(candidates), 0, weights=named(weights))
