"""A typology set against attested languages: which it predicts, and what excludes the others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from unicodedata import normalize

import numpy as np

from otsolve.model.arrays import Bools
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.results.ranking import Verdict
from otsolve.model.results.typology import Attestation, AttestedTypology, Language
from otsolve.model.tableaux import Tableaux
from otsolve.ranking.consistency import check
from otsolve.ranking.ercs.bounding import contender_mask
from otsolve.runtime.errors import InputError, suggestion
from otsolve.typologies.declared import contender_tableaux, system_of
from otsolve.typologies.factorial import FactorialTypology, require_grammars

Test = Callable[[np.ndarray], Bools]


def attested_typology(
    tableaux: Tableaux | Project,
    attested: Sequence[Observation] = (),
    *,
    observed: bool = False,
    overt: bool = False,
    basis: bool = False,
    hasse: bool = False,
) -> AttestedTypology:
    """The typology, with the languages that match each attested one, or the conflict if none does.

    The feature ``language`` of each attested form names its language, as ``read_attested`` gives
    it. A language matches if all those forms win in it. With ``observed``, the observations in the
    tableaux or the project are matched too. The other options are those of ``typology``.

    >>> from otsolve import read_attested, read_project
    >>> known = read_attested("examples/ngx-attested.csv")
    >>> found = attested_typology(read_project("examples/ngx.toml"), known)
    >>> found.attested[0].name, found.attested[0].languages
    ('Pintupi', (10,))
    """
    require_grammars(overt, basis or hasse)
    listed = contender_tableaux(tableaux)
    matcher = AttestedForms(tableaux, listed, attested, observed, contender_mask, check)
    found = FactorialTypology(listed)
    languages = tuple(found.languages(basis or hasse))
    if overt:
        return matcher.match(languages, tuple(found.overt_languages()), found.overt_groups)
    return replace(matcher.match(languages), hasse=hasse)


class AttestedForms:
    """Attested forms, found among the candidates before any work is done on the typology.

    ``listed`` has the candidates of ``data`` that pass ``can_win``, and ``refute`` finds the
    conflict in data that no grammar fits.
    """

    def __init__(
        self,
        data: Tableaux | Project,
        listed: Tableaux,
        attested: Sequence[Observation],
        observed: bool,
        can_win: Test,
        refute: Callable[[Tableaux | Project], Verdict],
    ) -> None:
        self._listed, self._refute = listed, refute
        generated = isinstance(data, Project) and data.phonology is not None
        self._data = data if generated else listed
        self._observed = [form for form in data.observations() if form.count] if observed else None
        self._named: dict[str, list[Observation]] = {}
        for form in attested:
            if not (name := form.features.get("language")):
                cause = 'this has no language (give it the feature "language")'
                raise InputError(f"{form}: {cause}", "attested")
            if form.count:
                self._named.setdefault(name, []).append(form)
        self._parses: dict[tuple[str, str], list[int]] = {}
        self._respelt: dict[tuple[str, str], str] = {}
        for form in (*attested, *(self._observed or ())):
            if (key := (form.input, form.output)) not in self._parses:
                try:
                    self._parses[key] = self._find(form, can_win)
                except InputError as error:
                    raise InputError(str(error), "attested") from None

    def match(
        self,
        languages: tuple[Language, ...],
        overt: tuple[Language, ...] = (),
        groups: Iterable[Sequence[int]] = (),
    ) -> AttestedTypology:
        """The answer for a typology, or for the ``overt`` languages that are its ``groups``."""
        wanted = {candidate for some in self._parses.values() for candidate in some}
        position = {member: n for n, group in enumerate(groups) for member in group}
        winning: dict[int, set[int]] = {candidate: set() for candidate in wanted}
        for number, language in enumerate(languages):
            for candidate in wanted.intersection(language.candidates):
                winning[candidate].add(number)
        having = {
            key: set[int]().union(*map(winning.__getitem__, parses))
            for key, parses in self._parses.items()
        }

        def attestation(name: str, forms: Sequence[Observation]) -> Attestation:
            each = (having[form.input, form.output] for form in forms)
            if found := set(range(len(languages))).intersection(*each):
                return Attestation(name, tuple(sorted({position.get(n, n) for n in found})))
            spelt = (
                replace(f, output=self._respelt.get((f.input, f.output), f.output)) for f in forms
            )
            return Attestation(name, (), self._refute(self._data.observe(spelt)).conflict)

        shown, listed = overt or languages, self._listed
        named = tuple(attestation(*entry) for entry in self._named.items())
        matched = {number for each in named for number in each.languages}
        unattested = tuple(n for n in range(len(shown)) if named and n not in matched)
        observed = None if self._observed is None else attestation("the data", self._observed)
        names = listed.constraints.names
        return AttestedTypology(names, listed.inputs, shown, named, unattested, observed)

    def _find(self, form: Observation, can_win: Test) -> list[int]:
        """The candidates that are the form, or that tie with one that is."""
        listed = self._listed
        if form.input not in listed:
            cause = f"the typology has no such input{suggestion(form.input, listed.inputs)}"
            raise InputError(f"{form}: {cause}")
        span = listed.spans[self._tableau_of[_composed(form.input)]]
        if isinstance(self._data, Project):
            marks = _violations_of_parses(self._data, form, can_win)
            return [c for c in span if tuple(listed.dense[c].tolist()) in marks]
        output = _composed(form.output)
        if output in (_composed(listed.outputs[c]) for c in span):
            parses: list[int] = listed.forms.parses(listed.forms.locate([form])[0]).tolist()
            return parses
        for c in span:  # a parse, as the table of languages prints it or as Praat does
            if output in (_composed(listed.label(c)), _composed(listed.parse_labels[c])):
                self._respelt[form.input, form.output] = listed.parse_labels[c]
                return [c]
        nearest = suggestion(output, map(listed.label, span))
        raise InputError(f"{form}: this input has no such candidate{nearest}")

    @cached_property
    def _tableau_of(self) -> dict[str, int]:
        inputs = list(enumerate(self._listed.inputs))
        return {_composed(label): tableau for tableau, label in reversed(inputs)}


def _violations_of_parses(
    project: Project, form: Observation, can_win: Test
) -> set[tuple[float, ...]]:
    """The profiles of a form's best parses. Too many candidates can tie for all to be listed."""
    system = system_of(replace(project, inputs=(), mappings=(replace(form, count=1),)))
    [competition] = system.competitions
    [parses] = map(competition.parses, competition.observed)
    return {path.violations for path in competition.contenders(can_win, parses, ties=1)}


def _composed(label: str) -> str:
    return normalize("NFC", label)
