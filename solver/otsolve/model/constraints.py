"""The constraint set, and what is declared about it before any data is seen."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import chain, pairwise, product
from typing import Self
from unicodedata import normalize

from otsolve.model.account import Account
from otsolve.model.displayable import Displayable
from otsolve.model.ranking import Ranking, parse_names, parse_strata
from otsolve.runtime.arguments import checked
from otsolve.runtime.errors import InputError, require, suggestion
from otsolve.runtime.limits import enforce


@dataclass(frozen=True)
class Domination:
    """One constraint outranks another."""

    higher: str
    lower: str

    @classmethod
    def chain(cls, text: str, constraints: "Constraints | None" = None) -> tuple[Self, ...]:
        """The dominations that ``"A >> B >> C"``, ``"A, B >> C"`` or ``"{A, B} >> C"`` states.

        Given the constraints, it knows their names whatever is in them, and gives them in full.
        """
        if constraints is None:
            strata = parse_strata(text, field="a_priori")
        else:
            strata = [list(constraints.ranking(s)) for s in constraints._strata(text, "a_priori")]
        if len(strata) < 2:
            raise InputError(f'"{text}" ranks nothing (write it as "Onset >> Dep")', "a_priori")
        return tuple(cls(*pair) for step in pairwise(strata) for pair in product(*step))

    def __str__(self) -> str:
        return f"{self.higher} >> {self.lower}"


@dataclass(frozen=True)
class Constraints:
    """The constraints of a system, in column order.

    Attributes:
        names: Full names, all different.
        abbreviations: A short name for each, or none at all. Either name finds a constraint.
        markedness: The constraints declared to be markedness. Names are never guessed from.
        faithfulness: The constraints declared to be faithfulness.
        a_priori: Dominations that every ranking must respect.
        least_weights: The least weight of each in Harmonic Grammar, or none at all.

    >>> Constraints(("*No Onset", "Max"), ("Ons", "Max")).index("Ons")
    0
    """

    names: tuple[str, ...]
    abbreviations: tuple[str, ...] = ()
    markedness: tuple[str, ...] = ()
    faithfulness: tuple[str, ...] = ()
    a_priori: tuple[Domination, ...] = ()
    least_weights: tuple[float, ...] = ()

    def __post_init__(self) -> None:
        settle = vars(self).update
        settle(names=tuple(self.names), abbreviations=tuple(self.abbreviations))
        self._check_names()
        if self.abbreviations == self.names:
            settle(abbreviations=())
        settle(
            markedness=self._full_names(self.markedness, "markedness"),
            faithfulness=self._full_names(self.faithfulness, "faithfulness"),
            a_priori=self._checked_a_priori() if self.a_priori else (),
            least_weights=self._checked_least_weights(),
        )
        for name in self.markedness:
            if name in self.faithfulness:
                raise InputError(
                    f'"{name}" is declared both markedness and faithfulness (choose one)',
                    "faithfulness",
                )

    @classmethod
    def of(cls, constraints: "Constraints | Iterable[str]") -> "Constraints":
        """``constraints`` itself, or the constraints with those names."""
        return constraints if isinstance(constraints, Constraints) else cls(tuple(constraints))

    @classmethod
    def numbered(cls, size: int) -> Self:
        """Constraints called C1, C2 and so on."""
        enforce("constraints", size, "the constraint set")
        return cls(tuple(f"C{column + 1}" for column in range(size)))

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def index(self, name: str, field: str = "constraints") -> int:
        """The column of the constraint with this full name or abbreviation."""
        columns = self._columns.get(normalize("NFC", name), [])
        if len(columns) == 1:
            return columns[0]
        if columns:
            raise InputError(f'"{name}" abbreviates several constraints (use a full name)', field)
        raise InputError(f'there is no constraint "{name}"{suggestion(name, self._columns)}', field)

    def ranking(self, columns: Iterable[int]) -> Ranking:
        """The ranking that has these columns, highest first."""
        return Ranking(map(self.names.__getitem__, columns))

    def columns(self, names: Iterable[str], field: str) -> list[int]:
        """The columns of a list of constraints, which may not name one twice."""
        wanted = 'a list of names, such as ["Max"], not one string'
        require(not isinstance(names, str), field, wanted)
        columns = [self.index(name, field) for name in names]
        self._check_once(columns, field)
        return columns

    def listed(self, names: str | Iterable[str], field: str = "constraints") -> list[str]:
        """The full names of the constraints in a typed list, or in several.

        >>> Constraints(("Max", "A,B", "Dep")).listed(["A,B, Max", "Dep"])
        ['A,B', 'Max', 'Dep']
        """
        texts = [names] if isinstance(names, str) else names
        typed = (name for text in texts for name in parse_names(text, self._columns))
        return [self.names[self.index(name, field)] for name in typed]

    def strata(
        self, ranking: str | Iterable[str | Iterable[str]], field: str = "ranking"
    ) -> list[list[int]]:
        """The columns in each stratum of a ranking, which may not name a constraint twice.

        The ranking is typed, or is a list of names or of strata. It may leave constraints out.

        >>> constraints = Constraints(("A", "B", "C"))
        >>> constraints.strata("A, C >> B"), constraints.strata([("A", "C"), "B"])
        ([[0, 2], [1]], [[0, 2], [1]])
        """
        strata = self._strata(ranking, field)
        self._check_once(chain.from_iterable(strata), field)
        return strata

    def faithful(self, purpose: str) -> list[bool]:
        """Whether each constraint is faithfulness. Declaring one class gives the rest the other."""
        if not self.markedness and not self.faithfulness:
            raise InputError(
                f"{purpose} needs to know which constraints are faithfulness "
                "(declare them in the file, or with --faithfulness NAME)",
                "faithfulness",
            )
        faithfulness, markedness = set(self.faithfulness), set(self.markedness)
        if not faithfulness:
            return [name not in markedness for name in self]
        return [name in faithfulness for name in self]

    @cached_property
    def _columns(self) -> dict[str, list[int]]:
        short: dict[str, list[int]] = {}
        for column, abbreviation in enumerate(self.abbreviations):
            short.setdefault(normalize("NFC", abbreviation), []).append(column)
        return short | {normalize("NFC", name): [column] for column, name in enumerate(self)}

    def _strata(self, ranking: str | Iterable[str | Iterable[str]], field: str) -> list[list[int]]:
        strata: list[Iterable[str]] = []
        for part in [ranking] if isinstance(ranking, str) else ranking:
            strata += parse_strata(part, self._columns, field) if isinstance(part, str) else [part]
        return [[self.index(name, field) for name in stratum] for stratum in strata]

    def _check_once(self, columns: Iterable[int], field: str) -> None:
        for column, times in Counter(columns).items():
            require(times == 1, field, f'a list that names "{self.names[column]}" only once')

    def _checked_least_weights(self) -> tuple[float, ...]:
        weights = tuple(map(float, self.least_weights))
        require(len(weights) in (0, len(self)), "least_weights", "one for each constraint")
        require(all(0 <= w < math.inf for w in weights), "least_weights", "finite and not negative")
        return weights

    def _check_names(self) -> None:
        enforce("constraints", len(self), "the constraint set")
        require(self.names, "names", "a list of at least one constraint")
        require(all(map(str.strip, self.names)), "names", "a list with no blank constraint name")
        sizes = 0, len(self)
        require(len(self.abbreviations) in sizes, "abbreviations", "one for each constraint")
        if len(set(self.names)) < len(self):
            [(name, _)] = Counter(self.names).most_common(1)
            raise InputError(f'two constraints are called "{name}" (rename one)', "names")

    def _full_names(self, names: Iterable[str], field: str) -> tuple[str, ...]:
        return tuple(self.ranking(sorted({self.index(name, field) for name in names})))

    def _checked_a_priori(self) -> tuple[Domination, ...]:
        pairs = dict.fromkeys(
            self.ranking(self.index(name, "a_priori") for name in (given.higher, given.lower))
            for given in self.a_priori
        )
        order = TopologicalSorter[str]()
        for higher, lower in pairs:
            order.add(lower, higher)
        try:
            order.prepare()
        except CycleError as error:
            cause = f"the a priori rankings go in a circle, {Ranking(error.args[1])}"
            raise InputError(f"{cause} (remove one)", "a_priori") from None
        return tuple(Domination(*pair) for pair in pairs)


@dataclass(frozen=True, eq=False)
class System(Displayable):
    """Data over a constraint set: the base of tableaux and of ERC sets."""

    constraints: Constraints
    reading: Account = field(default=Account(), kw_only=True, repr=False, metadata={"local": True})

    @property
    def account(self) -> str:
        """One line that says what was read, what was passed over and what was assumed."""
        raise NotImplementedError

    @checked
    def declare(
        self,
        *,
        a_priori: str | Iterable[str | Domination] = (),
        markedness: str | Iterable[str] = (),
        faithfulness: str | Iterable[str] = (),
    ) -> Self:
        """The same data, with more declared about its constraints.

        An a priori ranking, such as ``"Onset >> Dep"``, then holds in every ranking operation.
        """
        known = self.constraints
        dominations = list(known.a_priori)
        for given in [a_priori] if isinstance(a_priori, str) else a_priori:
            dominations += Domination.chain(given, known) if isinstance(given, str) else [given]
        declared = replace(
            known,
            a_priori=tuple(dominations),
            markedness=(*known.markedness, *known.listed(markedness, "markedness")),
            faithfulness=(*known.faithfulness, *known.listed(faithfulness, "faithfulness")),
        )
        return self if declared == known else replace(self, constraints=declared)
