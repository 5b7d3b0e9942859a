"""The defaults are accurate and restrictive on languages that they were not chosen for."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest

from benchmarks.lexicons import lexicon_project
from otsolve import learn_urs, predict_words, rich_base
from otsolve.formats.project.reader import read_project
from otsolve.lexicon.learn.fitting import UR_PRIOR
from otsolve.model.prior import Prior
from otsolve.model.project import Project, Urs, Word
from otsolve.phonology.generator import Generator
from otsolve.phonology.lattice.paths import paths
from tests.running import EXAMPLES

LANGUAGES = Path(__file__).parents[1] / "languages"


def assert_learned(fit):
    assert fit.converged
    assert max(abs(form.observed - form.predicted) for form in fit.predictions) < 0.01
    assert all(gap.probability < 1e-6 for gap in fit.rich_base.gaps)


@pytest.mark.parametrize(
    ("path", "new_words"),
    [
        (EXAMPLES / "harmony.toml", {"kız-PL-GEN": "kızların", "köz-GEN": "közün"}),
        (LANGUAGES / "epenthesis.toml", {"bɪʃ-PL": "bɪʃɪz", "bæg-PL": "bægz", "tɪp-PL": "tɪps"}),
        (LANGUAGES / "deletion.toml", {"/kamit/": "kami", "kamit-PASS": "kamitia"}),
        (LANGUAGES / "assimilation.toml", {"NEG-gala": "iŋgala", "/anpa/": "ampa"}),
    ],
    ids=["harmony", "epenthesis", "deletion", "assimilation"],
)
def test_a_process_extends_to_new_words(path, new_words):
    project = read_project(path)
    fit = learn_urs(project)
    assert_learned(fit)
    assert fit.rich_base.gaps
    forms = predict_words(project, fit.weights, list(new_words)).predictions
    assert {form.input: form.output for form in forms if form.predicted > 0.99} == new_words


def paka_language(seed):
    """The words of a random ranking, from every root and suffix."""
    random, phonology = Random(seed), read_project(EXAMPLES / "paka.toml").phonology
    gen, order, words = Generator(phonology), random.sample(range(6), 6), []
    for r, root in enumerate(["re", "ri:", "'ro", "'ru:"]):
        for s, suffix in enumerate(["se", "su:", "'si", "'so:"]):
            [winner] = paths(gen.lattice_of(f"{root}+{suffix}").optimal(order))
            form = gen.spelling.overt(winner.text)
            form = form.replace("'s", "-'s") if "'s" in form else form.replace("s", "-s")
            words.append(Word(f"r{r}-S{s}", form, random.randint(1, 5000)))
    return Project(tuple(words), phonology)


@pytest.mark.parametrize("seed", range(8))
def test_the_language_of_a_random_ranking_has_one_ur_for_each_morpheme(seed):
    fit = learn_urs(paka_language(seed))
    assert_learned(fit)
    assert all(len(morpheme.urs) == 1 for morpheme in fit.lexicon)


@pytest.mark.parametrize("seed", range(4))
def test_it_is_also_learned_from_allomorphs(seed):
    assert_learned(learn_urs(paka_language(seed), urs="allomorphs"))


@pytest.mark.parametrize("tokens", [False, True])
@pytest.mark.parametrize("size", [(6, 8), (60, 200)])
def test_any_size_of_lexicon_and_of_counts(size, tokens):
    fit = learn_urs(lexicon_project(*size), tokens=tokens, restarts=0)
    assert_learned(fit)
    assert (len(fit.lexicon), len({form.input for form in fit.predictions})) == size


def test_each_word_counts_once_unless_tokens_are_asked_for():
    project = read_project(EXAMPLES / "french.toml")
    scale = {"la-semaine": 5000, "le-belon": 3}
    words = [replace(w, frequency=w.frequency * scale.get(w.meaning, 100)) for w in project.words]
    counted = replace(project, words=tuple(words))
    assert learn_urs(counted).weights == pytest.approx(learn_urs(project).weights, abs=1e-3)
    fit = learn_urs(counted, tokens=True)
    heard = [form for form in fit.predictions if form.frequency]
    assert fit.log_likelihood == pytest.approx(
        sum(f.frequency * np.log(f.predicted) for f in heard)
    )


def test_only_the_default_prior_is_raised_to_close_a_gap():
    project = read_project(LANGUAGES / "epenthesis.toml")
    plain, raised = learn_urs(project, UR_PRIOR), learn_urs(project)
    assert (plain.rich_base.restrictive, plain.prior) == (False, UR_PRIOR)
    assert raised.rich_base.restrictive
    assert set(raised.prior.mu_of) == {"OCP", "Agree"}
    assert "OCP" in raised.notes[0]
    assert learn_urs(project, raised.prior).weights == pytest.approx(raised.weights, abs=0.01)


def test_a_grammar_that_leaves_devoicing_to_the_lexicon_fails_the_test():
    project = read_project(EXAMPLES / "dutch.toml")
    weights = {**learn_urs(project).weights, "*CodaVoice": 4, "Ident(voice)": 3}
    base = rich_base(project, weights)
    [gap] = base.gaps
    assert not base.restrictive
    assert gap.probability == pytest.approx(1 / (1 + np.e))
    assert gap.input.endswith("d/")
    assert not learn_urs(project, Prior(bias=0), urs="allomorphs").rich_base.restrictive


def test_a_large_base_is_sampled_and_says_so():
    project = read_project(EXAMPLES / "paka.toml")
    weights = learn_urs(project).weights
    whole, part = rich_base(project, weights), rich_base(project, weights, size=20, seed=3)
    assert (len(whole.mappings), whole.complete, part.complete) == (4 * 3 * 16, True, False)
    assert 10 < len(part.mappings) <= 20
    assert {m.input for m in part.mappings} < {m.input for m in whole.mappings}
    assert part == rich_base(project, weights, size=20, seed=3)


def test_a_listed_ur_replaces_the_allomorphs():
    project = replace(read_project(EXAMPLES / "dutch.toml"), urs=(Urs("bush", ("mad",)),))
    fit = learn_urs(project)
    assert_learned(fit)
    assert [ur.form for ur in fit.lexicon[0].urs] == ["mad"]


def test_words_that_cannot_be_learned_are_pointed_out():
    project = read_project(EXAMPLES / "dutch.toml")
    fit = learn_urs(replace(project, phonology=replace(project.phonology, faithfulness=())))
    assert "No faithfulness constraint charges for the changes p → b" in fit.notes[0]
    assert "off by more than 0.05 on 3 of 4 words" in fit.notes[-1]
