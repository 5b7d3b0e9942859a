"""Learning a lexicon of underlying representations, and using it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from otsolve.formats.grammar import read_grammar, write_grammar
from otsolve.lexicon.learn import richness
from otsolve.lexicon.learn.fitting import UR_PRIOR
from otsolve.lexicon.learn.learning import learn_urs
from otsolve.lexicon.learn.prediction import predict_words
from otsolve.lexicon.learn.tableaux import ur_tableaux
from otsolve.lexicon.learn.validation import cross_validate_urs
from otsolve.model.prior import Prior
from otsolve.model.project import Project, Word
from otsolve.model.results.lexicon.ur import UrFit
from otsolve_client.cli.inputs import encoding_option, project_in
from otsolve_client.cli.options import (
    TO_WRITE,
    Commands,
    option_of,
    stack,
    weights_option,
    workers_option,
)
from otsolve_client.cli.priors import PriorOptions, search_options, with_prior
from otsolve_client.cli.session import Session, with_session
from otsolve_client.cli.status import say

commands = Commands()

_project = stack(click.argument("file", metavar="PROJECT.toml"), encoding_option)
_learning = stack(
    option_of(
        learn_urs,
        "urs",
        help="One UR for each morpheme wherever one will do, or all its allomorphs.",
    ),
    with_prior(UR_PRIOR),
    option_of(learn_urs, "tokens", help="Count each word as often as it was heard, not once."),
    search_options(learn_urs),
)
_grammar = stack(
    click.option("--grammar", metavar="FILE", help="A saved grammar.  [default: learn one]"),
    weights_option(),
    _learning,
)


@commands.command()
@_project
@_learning
@click.option("--save", type=TO_WRITE, help="Save the grammar as JSON, for --grammar.")
@with_session
def learn(session: Session, file: str, save: Path | None, **options: Any) -> object:
    """Learn a lexicon and weights from segmented words."""
    fit = _learn(session, project_in(file, session, options["encoding"]), **options)
    if save:
        write_grammar(fit.grammar, save)
    return fit


@commands.command()
@_project
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option(
    "--heard",
    multiple=True,
    metavar="GLOSS=FORM",
    callback=lambda _context, _option, typed: list(map(_heard, typed)),
    help="A word with a new stem, as in wug-PL=bad-a.",
)
@_grammar
@with_session
def predict(
    session: Session, file: str, words: tuple[str, ...], heard: list[Word], **options: Any
) -> object:
    """Pronounce new words.

    Each morpheme of a WORD is a meaning from the project, or else a UR: tree-PL, bad-PL, /bad/.
    A new stem can be given as it sounds alone, [bat]-PL, or in any word, with --heard.
    """
    if options["grammar"]:
        session.refuse("the --grammar is learned already", "seed")
    project = project_in(file, session, options["encoding"])
    weights = _weights(session, project, **options)
    return session.call(predict_words, project, weights, words, heard=heard)


@commands.command()
@_project
@option_of(cross_validate_urs, "folds", "--folds", "-k", help="The number of folds.")
@_learning
@workers_option
@with_session
def cross_validate(
    session: Session, file: str, encoding: str | None, prior: PriorOptions, **options: Any
) -> object:
    """Learn without some of the words, and then pronounce them."""
    project = project_in(file, session, encoding)
    return session.call(cross_validate_urs, project, _prior(prior, encoding), **options)


@commands.command()
@_project
@option_of(richness.rich_base, "size", help="The most inputs to try.")
@_grammar
@with_session
def rich_base(session: Session, file: str, size: int, **options: Any) -> object:
    """Test whether the grammar keeps the language's gaps for any input."""
    project = project_in(file, session, options["encoding"])
    weights, seed = _weights(session, project, **options), options["seed"]
    return session.call(richness.rich_base, project, weights, size=size, seed=seed)


@commands.command()
@_project
@with_session
def tableaux(session: Session, file: str, encoding: str | None) -> object:
    """Build the words' tableaux. With -o FILE.csv, every other command can read them."""
    return session.call(ur_tableaux, project_in(file, session, encoding))


def _learn(
    session: Session, project: Project, prior: PriorOptions, encoding: str | None, **options: Any
) -> UrFit:
    return session.call(learn_urs, project, _prior(prior, encoding), **options)


def _prior(options: PriorOptions, encoding: str | None) -> Prior | None:
    """A prior that the user has had any say in is used as it stands."""
    return options.over(UR_PRIOR, encoding) if any(vars(options).values()) else None


def _heard(typed: str) -> Word:
    if typed.count("=") != 1:
        raise click.BadParameter(f'"{typed}" is not one GLOSS=FORM, such as wug-PL=bad-a')
    meaning, form = typed.split("=")
    return Word(meaning.strip(), form.strip())


def _weights(
    session: Session,
    project: Project,
    grammar: str | None,
    weights: dict[str, float],
    **options: Any,
) -> Mapping[str, float]:
    """The saved or the learned weights, and then the typed ones."""
    if grammar:
        learning = {*options, *vars(options["prior"])} - {"seed", "encoding"}
        session.refuse("the --grammar is learned already", *learning)
        return {**read_grammar(grammar).weights, **weights}
    fit = _learn(session, project, **options)
    for note in fit.notes:
        say(note)
    return {**fit.weights, **weights}
