"""Running a lexicon and a ranking on one word, and saying what an error teaches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from otsolve.lexicon.solve.losers import Crossing
from otsolve.lexicon.solve.problem import Datum, UrProblem
from otsolve.lexicon.solve.substitution import Substitutions
from otsolve.model.erc import Erc
from otsolve.phonology.inventory import Input
from otsolve.phonology.lattice.contenders import contenders
from otsolve.phonology.lattice.graph import Lattice, Target
from otsolve.phonology.lattice.paths import Path, Profile, paths
from otsolve.phonology.system import TIES
from otsolve.ranking.ercs.bounding import contender_mask

Order = tuple[int, ...]
"""The columns of a ranking, highest first."""

_REMEMBERED = 1 << 15


@dataclass(frozen=True)
class WordError:
    """Unless a slot of the word leaves its ``futile`` values, one of the ``ercs`` must hold.

    Attributes:
        ercs: One for each parse of the observed form, against a loser. None, if it has no parse.
        is_tie: Whether the loser only tied, so that this binds only a word that must win alone.
    """

    futile: Mapping[int, frozenset[int]]
    ercs: frozenset[Erc]
    is_tie: bool


class WordJudge:
    """EVAL for the words of a problem."""

    def __init__(self, problem: UrProblem) -> None:
        self._problem, gen = problem, problem.candidates.gen
        self._substitutions = Substitutions(gen) if gen else None
        self._crossing = Crossing()
        self._lattice = lru_cache(_REMEMBERED)(problem.candidates.lattice)
        self._winners = lru_cache(_REMEMBERED)(self._find_winners)
        self._parses = lru_cache(_REMEMBERED)(self._find_parses)

    def error(
        self, datum: Datum, choices: Sequence[int], order: Order, alone: bool
    ) -> WordError | None:
        """What goes wrong in a word, if anything. If it must win ``alone``, a tie is wrong."""
        urs = self._problem.input(datum, choices)
        winners = self._winners(urs, datum.roots, order)
        if any(datum.target.is_met_by(path.text) for path in winners):
            rivals = self.rivals(datum, choices, order) if alone and len(winners) > 1 else []
            if not rivals:
                return None
        else:
            rivals = winners
        parses, profiles = self._parses(urs, datum.roots, datum.target)
        if not profiles:
            return WordError(self._futile(datum, choices, parses, None), frozenset(), is_tie=False)
        is_tie = rivals[0].violations in profiles
        if is_tie and not (alone and (rivals := self.rivals(datum, choices, order))):
            return None  # the form did win, among more ties than are listed
        loser = self._nearest(datum, urs, order, rivals[0])
        ercs = frozenset(_erc(p, loser.violations) for p in profiles if p != loser.violations)
        return WordError(self._futile(datum, choices, parses, loser), ercs, is_tie)

    def rivals(self, datum: Datum, choices: Sequence[int], order: Order) -> list[Path]:
        """The winners that are no form of the word."""
        winners = self._winners(self._problem.input(datum, choices), datum.roots, order)
        return [p for p in winners if not any(form.is_met_by(p.text) for form in datum.variants)]

    def _nearest(self, datum: Datum, urs: Input, order: Order, loser: Path) -> Path:
        """A loser that beats the observed form, or ties with it, as this one does."""
        if self._substitutions is None:
            return loser

        def marks(path: Path) -> list[float]:
            return [path.violations[column] for column in order]

        def is_error(path: Path) -> bool:
            is_heard = any(form.is_met_by(path.text) for form in datum.variants)
            return marks(path) < marks(parse) or (marks(path) == marks(loser) and not is_heard)

        parse = min(self._parses(urs, datum.roots, datum.target)[1].values(), key=marks)
        return self._crossing.nearest(
            self._lattice(urs, datum.roots), order, parse, loser, is_error
        )

    def _find_winners(self, urs: Input, roots: frozenset[int], order: Order) -> list[Path]:
        lattice = self._lattice(urs, roots)
        return list(paths(lattice.optimal(order), TIES)) if lattice else []

    def _find_parses(
        self, urs: Input, roots: frozenset[int], form: Target
    ) -> tuple[Lattice, dict[Profile, Path]]:
        """The parses of a form, and by their violations at least all that can be the best one."""
        parses = self._lattice(urs, roots).parses(form).trimmed()
        few = contenders(parses, contender_mask) if parses.count() > TIES else parses
        return parses, {path.violations: path for path in paths(few, TIES)}

    def _futile(
        self, datum: Datum, choices: Sequence[int], parses: Lattice, loser: Path | None
    ) -> dict[int, frozenset[int]]:
        futile = {slot: frozenset({choices[slot]}) for slot in datum.slots}
        if self._substitutions is None:
            return futile
        urs, widened = self._problem.input(datum, choices), dict[int, frozenset[int]]()
        classes = self._substitutions.futile(urs, datum.roots, datum.target, parses, loser)
        for slot in datum.slots:
            values = self._problem.slots[slot]
            here = [next(classes) for _ in values[choices[slot]]]
            if len(here) == 1:
                found = frozenset(_among(values, here[0]))
                widened[slot] = widened.get(slot, found) & found  # a morpheme may come twice
        return futile | widened


def _among(values: Sequence[tuple[str, ...]], segments: frozenset[str]) -> Iterator[int]:
    return (n for n, value in enumerate(values) if len(value) == 1 and value[0] in segments)


def _erc(winner: Profile, loser: Profile) -> Erc:
    pairs = list(enumerate(zip(winner, loser, strict=True)))
    w = sum(1 << column for column, (mine, theirs) in pairs if mine < theirs)
    l = sum(1 << column for column, (mine, theirs) in pairs if mine > theirs)
    return Erc(w, l, len(pairs))
