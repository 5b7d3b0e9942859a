"""Every lexicon under every ranking, with every candidate listed, is the judge."""

from dataclasses import replace
from functools import cache
from itertools import permutations, product
from math import prod
from random import Random

import numpy as np
import pytest

from otsolve import Faithfulness, Markedness, Project, Word, solve_urs
from otsolve.lexicon.solve.problem import UrProblem
from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice.paths import paths
from tests.phonology.systems import FAITHFUL, random_project

# These see a feature that may change, so they tell apart inputs that otherwise fail together.
SENSITIVE = (
    *("Ident(voice)", "Ident(voice) / _ V", "Ident(voice) of d", "Ident(voice) / _ []* d"),
    *("Ident(voice) / t []* _", "Max(d)", "Max / _ t", "Dep / d _"),
)


class BruteForce:
    def __init__(self, project):
        self.gen = Generator.of(project)
        self.orders = list(permutations(range(len(project.constraints))))
        self.winners = cache(self._winners)

    def _winners(self, urs):
        """The outputs of an input under each ranking."""
        if not (found := list(paths(self.gen.lattice(urs)))):
            return [set()] * len(self.orders)
        outputs = np.array([self.gen.spelling.overt(path.text) for path in found])
        marks = np.array([path.violations for path in found])
        places = 100.0 ** -np.argsort(self.orders, axis=1) * 100.0 ** marks.shape[1]
        return [set(outputs[costs == costs.min()]) for costs in places @ marks.T]

    def analyses(self, problem):
        """Each lexicon and ranking, with the words that win and the words that win alone."""
        for choices in product(*(range(len(slot)) for slot in problem.slots)):
            outputs = [self.winners(problem.input(datum, choices)) for datum in problem.data]
            heard = [d.heard.form.replace("-", "").replace("∅", "") or "∅" for d in problem.data]
            for n, order in enumerate(self.orders):
                wins = tuple(form in some[n] for form, some in zip(heard, outputs, strict=True))
                alone = tuple(len(some[n]) == 1 for some in outputs)
                yield choices, order, wins, alone


def random_language(seed):
    """Four words of one grammar or, now and then, of two."""
    random = Random(seed)
    phonology = random_project(seed, constraints=4).phonology
    cap = random.choice([None, None, None, 0, 1, 2])
    changes = replace(phonology.changes, features={"voice": "C"}, at_most=cap)
    if random.random() < 0.7:  # changes that cost nothing make ties
        changes = replace(changes, insert="", delete="")
    names = [*random.sample(SENSITIVE, 2), "Linearity" if changes.metathesis else "Ident(voice)"]
    names[-1] = random.choice([names[-1], random.choice(FAITHFUL)])
    faithfulness = tuple(Faithfulness(name, name) for name in dict.fromkeys(names))
    markedness = phonology.markedness
    if random.random() < 0.15:
        markedness = Markedness("*d", "d"), Markedness("Both", f"*d & {names[0]} in word")
    phonology = replace(phonology, markedness=markedness, faithfulness=faithfulness)
    project = Project(phonology=replace(phonology, changes=changes))
    judge, words = BruteForce(project), []
    grammar = random.randrange(len(judge.orders))
    roots = random.sample(["at", "ad", "da", "ta", "tad", "dat"], 2)
    suffixes = random.sample(["", "a", "t", "di"], 2)
    for (r, root), (s, suffix) in product(enumerate(roots), enumerate(suffixes)):
        used = grammar if random.random() < 0.8 else random.randrange(len(judge.orders))
        form = random.choice(sorted(judge.winners((tuple(root), tuple(suffix)))[used]))
        cut = max(0, len(form) - len(suffix))
        words.append(Word(f"r{r}-S{s}", f"{form[:cut] or '∅'}-{form[cut:] or '∅'}"))
    project = replace(project, words=tuple(words))
    if random.random() < 0.3:
        project = project.declare(a_priori=" >> ".join(random.sample(project.constraints.names, 2)))
    return project, judge


def small_language(seed):
    """The first language from a seed that has few enough lexicons to try them all."""
    while True:
        project, judge = random_language(seed)
        problem = UrProblem(project)
        if prod(map(len, problem.slots)) <= 64:
            return project, judge, problem
        seed += 1_000_000


@pytest.mark.parametrize("seed", range(40))
def test_every_part_of_the_answer_agrees_with_brute_force(seed):
    project, judge, problem = small_language(seed)
    constraints, answer = project.constraints, solve_urs(project)
    fixed = [(constraints.index(d.higher), constraints.index(d.lower)) for d in project.a_priori]
    analyses = [
        analysis
        for analysis in judge.analyses(problem)
        if all(analysis[1].index(high) < analysis[1].index(low) for high, low in fixed)
    ]
    solutions = [(choices, order, alone) for choices, order, wins, alone in analyses if all(wins)]
    assert answer.consistent == bool(solutions)

    if not solutions:
        blamed = {n for n, datum in enumerate(problem.data) if datum.heard in answer.conflict}
        met = {frozenset(n for n in blamed if wins[n]) for _, _, wins, _ in analyses}
        assert blamed not in met
        assert all(blamed - {n} in met for n in blamed)
        return

    fewest_ties = max(alone for _, _, alone in solutions)
    solutions = [(choices, order) for choices, order, alone in solutions if alone == fewest_ties]
    tied = [
        d.heard.meaning for d, alone in zip(problem.data, fewest_ties, strict=True) if not alone
    ]
    assert [tie.input for tie in answer.ties] == tied

    segments = [segment for entry in answer.shared for segment in entry.segments]
    for n, (slot, segment) in enumerate(zip(problem.slots, segments, strict=True)):
        possible = {"".join(slot[choices[n]]) or "∅" for choices, _ in solutions}
        assert {segment.segment, *segment.alternatives} == possible
        assert ("voice" in segment.free) == ("d" in possible and len(possible - {"∅"}) > 1)

    general, special = problem.candidates.faithfulness()
    marked = [constraints.index(name) for name in constraints.markedness]

    def leniency(order):
        pairs = (general, marked), (special, marked), (general, special)
        return [sum(order.index(a) < order.index(b) for a, b in product(*pair)) for pair in pairs]

    best = min((leniency(order), choices) for choices, order in solutions)
    order = tuple(map(constraints.index, answer.ranking))
    assert (best[1], order) in solutions
    assert leniency(order) == best[0]
    urs = ["".join(problem.ur(slots, best[1])) or "∅" for slots in problem.morphemes.values()]
    assert [entry.ur for entry in answer.lexicon] == urs
