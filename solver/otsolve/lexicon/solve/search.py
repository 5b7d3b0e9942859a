"""A lexicon and a ranking as one SAT problem, which gains a clause for each error.

Over the variables of the ranking there is one for each value of each slot, one for each ERC that
has come up, and two for each word: that its form wins, and that it wins alone. A model is run on
the words, and an error says that

    the word does not count,  or a slot takes another value,  or some parse beats this loser.

That is true of every solution and false of the model, so the search ends, and it misses none.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Self

from pysat.card import CardEnc, EncType, ITotalizer
from pysat.formula import IDPool
from pysat.solvers import Glucose4

from otsolve.lexicon.solve.errors import Order, WordError, WordJudge
from otsolve.lexicon.solve.problem import Datum, UrProblem
from otsolve.model.erc import Erc
from otsolve.ranking.engines.sat import SatRanking, find_model
from otsolve.ranking.ercs.pairs import a_priori_ercs
from otsolve.runtime.limits import enforce
from otsolve.runtime.progress import report

_ERRORS_A_ROUND = 4
"""More would be cured by the next ranking anyway. It doubles while the ranking stays the same."""

_FEW_VALUES = 8
"""Up to here, a clause for each pair of a slot's values is the smallest way to allow only one."""


class UrSearch:
    """An incremental solver, and the last solution that it found. It is a context manager.

    Attributes:
        values: The literal of each value of each slot.
        wins, alone: The two literals of each datum. They bind only when assumed or required.
        choices, order: The number of each slot's value, and the ranking, in the last solution.
    """

    def __init__(self, problem: UrProblem) -> None:
        self.problem, self.judge = problem, WordJudge(problem)
        self._pool = pool = IDPool()
        self.ranking = SatRanking(pool, len(problem.constraints))
        self.values = [[pool.id() for _ in slot] for slot in problem.slots]
        self.wins = {datum: pool.id() for datum in problem.data}
        self.alone = {datum: pool.id() for datum in problem.data}
        self.choices = [0] * len(problem.slots)
        self.order: Order = tuple(range(len(problem.constraints)))
        self._solver = Glucose4(bootstrap_with=self.ranking.total_order())
        self._solver.append_formula(self.ranking.clauses(a_priori_ercs(problem.constraints)))
        for literals in self.values:
            kind = EncType.pairwise if len(literals) <= _FEW_VALUES else EncType.seqcounter
            self._solver.append_formula(CardEnc.equals(literals, vpool=pool, encoding=kind).clauses)
        self._required: set[int] = set()
        self._holds = cache(self._define)
        self._users: list[list[Datum]] = [[] for _ in problem.slots]
        for datum in problem.data:
            for slot in datum.slots:
                self._users[slot].append(datum)
        self._errors = 0
        self._last_error = dict.fromkeys(problem.data, 0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._solver.delete()

    def require(self, literals: Iterable[int]) -> None:
        """Make some literals hold from now on. They are true of the last solution."""
        for literal in literals:
            self._required.add(literal)
            self._solver.add_clause([literal])

    def solve(self, assumed: Sequence[int]) -> bool:
        """Whether there is a solution with these literals. If so, it is now the last."""
        assumptions, binding = list(assumed), set(assumed)
        if find_model(self._solver, assumptions) is None:
            return False
        self._solver.set_phases(self._last_solution())
        before, patience = None, _ERRORS_A_ROUND
        while (model := find_model(self._solver, assumptions)) is not None:
            order = tuple(self.ranking.order(model))
            choices = [
                next(n for n, literal in enumerate(literals) if model[literal - 1] > 0)
                for literals in self.values
            ]
            patience = 2 * patience if order == before else _ERRORS_A_ROUND
            if self._is_solution(choices, order, binding, patience):
                self.choices, self.order = choices, order
                return True
            before = order
            self._solver.set_phases(self._last_solution())
        return False

    def core(self) -> set[int]:
        """Some of the literals last assumed, which have no solution either."""
        return set(self._solver.get_core() or ())

    def swap(self, slot: int, value: int) -> frozenset[int]:
        """Change one slot of the last solution or, if that fails, name values that fail likewise.

        This takes no time for the other morphemes, as a call of the solver does.
        """
        former, self.choices[slot] = self.choices[slot], value
        for datum in self._users[slot]:
            if error := self._test(datum, self.choices, self.order, self._required):
                self.choices[slot] = former
                return error.futile[slot]
        return frozenset()

    def more_than(self, literals: list[int], most: int) -> list[int]:
        """For each number from 0 to ``most``, a literal that is true if more of these are."""
        with ITotalizer(literals, ubound=most, top_id=self._pool.top) as totalizer:
            self._pool.top = max(self._pool.top, totalizer.top_id)
            self._solver.append_formula(totalizer.cnf.clauses)
            return list(totalizer.rhs)

    def _last_solution(self) -> list[int]:
        """The literals that the solver should try first, so that few words need running again."""
        above, order = self.ranking.above, self.order
        ranked = [above[high][low] for n, high in enumerate(order) for low in order[n + 1 :]]
        return ranked + [
            literal if n == choice else -literal
            for literals, choice in zip(self.values, self.choices, strict=True)
            for n, literal in enumerate(literals)
        ]

    def _is_solution(
        self, choices: list[int], order: Order, assumed: set[int], patience: int
    ) -> bool:
        """Run a model on the words, the likeliest to fail first, until ``patience`` errors."""
        pairs = zip(self._users, choices, self.choices, strict=True)
        changed = {datum for users, new, old in pairs if new != old for datum in users}
        binding, first = self._required | assumed, self._errors
        data = [datum for datum, literal in self.wins.items() if literal in binding]
        for datum in sorted(data, key=lambda d: (d not in changed, -self._last_error[d])):
            self._test(datum, choices, order, binding)
            if self._errors - first == patience:
                break
        return self._errors == first

    def _test(
        self, datum: Datum, choices: list[int], order: Order, binding: set[int]
    ) -> WordError | None:
        """Run one word, and add the clause for its error if it makes one."""
        if error := self.judge.error(datum, choices, order, self.alone[datum] in binding):
            others = (
                literal
                for slot, futile in error.futile.items()
                for n, literal in enumerate(self.values[slot])
                if n not in futile
            )
            counts = self.alone[datum] if error.is_tie else self.wins[datum]
            self._solver.add_clause([-counts, *others, *map(self._holds, error.ercs)])
            self._last_error[datum] = self._errors = self._errors + 1
            report("losers", self._errors)
            enforce("states", self._errors, "the search for URs", "list some of them under [urs]")
        return error

    def _define(self, erc: Erc) -> int:
        """A literal that is true only if an ERC is."""
        literal: int = self._pool.id()
        self._solver.append_formula(self.ranking.clauses([erc], -literal))
        return literal
