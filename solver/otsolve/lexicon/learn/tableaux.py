"""The tableaux of the paper's model, listed for commands that take candidates."""

from itertools import accumulate

import numpy as np

from otsolve.lexicon.learn.language import LearningData
from otsolve.lexicon.learn.lexicon import UrLexicon
from otsolve.model.project import Project
from otsolve.model.tableaux import Tableaux
from otsolve.phonology.lattice.paths import paths
from otsolve.phonology.system import enforce_listable
from otsolve.runtime.errors import InputError
from otsolve.runtime.progress import report


def ur_tableaux(project: Project) -> Tableaux:
    """A tableau for each of a project's words, with UR constraints and the URs as hidden structure.

    Every allomorph is a UR, except where the project lists URs of its own.

    >>> from otsolve import read_project
    >>> ur_tableaux(read_project("examples/dutch.toml")).hidden[:2]
    ('/mat/ [mat]', '/mat/ [mad]')
    """
    from scipy.sparse import csr_array, hstack

    lexicon = UrLexicon(language := LearningData(project))
    _enforce_size(lexicon)
    gen, sizes, outputs, hidden, frequencies, violations = language.gen, [], [], [], [], []
    rivals: list[list[int]] = []
    for label, word in language.words.items():
        unheard, start = set(heard := language.heard[label]), len(rivals)
        for urs, passed_over in lexicon.inputs(word.meanings):
            source = language.label(urs)
            for path in paths(language.lattice(urs, word.roots)):
                form = next((form for form in heard if form.target.is_met_by(path.text)), None)
                outputs.append(form.output if form else gen.overt(path.text))
                hidden.append(f"{source} [{gen.parse(path)}]")
                frequencies.append(form.frequency if form in unheard else 0.0)
                unheard.discard(form)
                violations.append(path.violations)
                rivals.append(passed_over)
        sizes.append(len(rivals) - start)
        if not sizes[-1]:
            raise InputError(f'word "{label}": GEN has no candidate (allow more changes)', "words")
        report("words", len(sizes), len(language.words))
    columns = np.array([column for row in rivals for column in row], np.int32) - lexicon.own
    ends = np.array([0, *accumulate(map(len, rivals))], np.int32)
    width = len(lexicon.constraints) - lexicon.own
    lexical = csr_array((np.ones(len(columns)), columns, ends), shape=(len(rivals), width))
    lexical.sum_duplicates()  # a word may have the same morpheme twice
    return Tableaux(
        lexicon.constraints,
        inputs=tuple(language.words),
        starts=np.cumsum([0, *sizes]),
        outputs=tuple(outputs),
        violations=hstack([csr_array(np.array(violations)), lexical], format="csr"),
        frequencies=np.array(frequencies),
        hidden=tuple(hidden),
    )


def _enforce_size(lexicon: UrLexicon) -> None:
    lexicon.enforce_inputs()
    language = lexicon.language
    counts = {
        label: sum(language.lattice(urs, w.roots).count() for urs, _ in lexicon.inputs(w.meanings))
        for label, w in language.words.items()
    }
    enforce_listable(counts, lexicon.own)
