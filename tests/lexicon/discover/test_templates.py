"""The search counts violations in its own way. The lattice is the judge of that."""

from dataclasses import replace
from itertools import product
from random import Random

import numpy as np

from otsolve import Paradigm, Paradigms
from otsolve.lexicon.discover.grammar.changes import changes_for
from otsolve.lexicon.discover.grammar.induction import declaring, lattice_of
from otsolve.lexicon.discover.grammar.rivals import InputMapping, Rivals
from otsolve.lexicon.discover.grammar.selection import Selection, WeightedSet
from otsolve.lexicon.discover.grammar.templates import Constraint, Templates
from otsolve.lexicon.discover.morphemes.lexicon import Change
from otsolve.lexicon.discover.table import ReadTable
from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice.sums import Pool


def test_every_template_counts_what_its_notation_counts():
    table = ReadTable(Paradigms(("a", "b"), (Paradigm("x", ("dátti", "tiɡ")),)), ())
    sounds, random = table.sounds, Random(0)
    d, a, t, _, i = table.rows[0][0]
    plain = sounds.numbers["a"]
    needed = [Change(0, *pair) for pair in [((d,), (t,)), ((a,), (plain,)), ((), (i,)), ((t,), ())]]
    start = replace(table.phonology, changes=changes_for(sounds, needed, table.phonology.changes))
    word, templates = InputMapping(((a,), (d, t), ()), ()), Templates(sounds, start.changes)
    gen = Generator(start, table.forms)
    rivals = Rivals(sounds, gen.alternations, [word])
    rivals._add(0, product(*map(rivals._options.get, rivals._inputs[0])))
    selection = Selection(rivals, templates)
    for template in templates.all * 3:
        conditions, terms = template.conditions, []
        flag = random.choice([5, 6])  # a constraint is confined to roots or to affixes, not both
        for place in random.sample([p for p in range(conditions.positions) if p != flag], 3):
            allowed = [n for n in range(len(sounds.classes)) if conditions.bits([(place, n)]) < 99]
            terms += [(place, number) for number in random.sample(allowed, bool(allowed))]
        constraint = Constraint(template, tuple(sorted(terms)))
        phonology, _ = declaring(start, [constraint.written(sounds)], [1])
        lattice = lattice_of(Generator(phonology, table.forms), sounds, word.morphemes)
        [expected] = Pool([lattice]).at(np.ones(1)).log_totals
        [found] = selection.log_totals(WeightedSet((constraint,), np.ones(1)))
        assert abs(found - expected) < 1e-9, phonology
