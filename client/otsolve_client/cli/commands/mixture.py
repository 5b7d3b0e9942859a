"""Commands that find several grammars in one sample."""

from typing import Any, get_args

import click

from otsolve.mixture.betweenness.graph import build_graph, split_clusters
from otsolve.mixture.fewest import fewest_grammars
from otsolve.mixture.learn import learn_mixture
from otsolve.model.observation import Observation
from otsolve.model.project import Project
from otsolve.model.ranking import parse_names
from otsolve.model.results.mixture import GrammarKind
from otsolve.model.tableaux import Tableaux
from otsolve_client.cli.inputs import RANKED, Source, with_source
from otsolve_client.cli.options import Commands, option_of, stack
from otsolve_client.cli.session import Session

commands = Commands()

splitting_options = stack(
    option_of(split_clusters, "weighted", help="Betweenness: weigh edges by co-occurrences."),
    option_of(split_clusters, "min_cluster", help="Betweenness: merge clusters of fewer nodes."),
)
_features_option = click.option(
    "--features",
    metavar="NAMES",
    callback=lambda _context, _option, names: None if names is None else parse_names(names),
    help='The columns of --data to heed, such as speaker, or "" for none.',
)


@commands.command()
@option_of(learn_mixture, "method", help="The most probable mixture, or the paper's clusters.")
@option_of(
    learn_mixture,
    "kind",
    type=click.Choice(get_args(GrammarKind), case_sensitive=False),
    help="Rankings, or MaxEnt grammars.  [default: the more probable]",
)
@_features_option
@option_of(learn_mixture, "noise", type=float, help="The rate of slips.  [default: estimate]")
@option_of(learn_mixture, "max_grammars", type=int, help="The most grammars.  [default: 20]")
@splitting_options
@option_of(learn_mixture, "seed", help="For the search, or for drawing the clusters' rankings.")
@with_source(RANKED)
def mixture(session: Session, source: Source, **options: Any) -> object:
    """Learn the grammars behind a sample of several dialects."""
    if options["method"] == "likelihood":
        session.refuse("it is for --method betweenness", "weighted", "min_cluster")
    else:
        session.refuse("it is for --method likelihood", "kind", "noise", "max_grammars")
    if options["kind"] == "varying":
        session.refuse("it is for --kind categorical", "noise", "a_priori")
    return session.call(learn_mixture, *_sample(source), **options)


@commands.command()
@option_of(fewest_grammars, "effort", help="Bound the search, in deterministic seconds.")
@with_source(RANKED)
def fewest(session: Session, source: Source, effort: float) -> object:
    """Find the fewest grammars that produce every observation."""
    return session.call(fewest_grammars, *_sample(source), effort=effort)


@commands.command()
@_features_option
@splitting_options
@with_source(RANKED)
def graph(session: Session, source: Source, features: list[str] | None, **options: Any) -> object:
    """Split a sample's graph of ERCs into clusters, and draw it."""
    built = session.call(build_graph, *_sample(source), features=features)
    return session.call(split_clusters, built, **options)


def _sample(source: Source) -> tuple[Tableaux | Project, tuple[Observation, ...] | None]:
    """The tableaux have the frequencies, so observations are needed only for their features."""
    if not source.data_file and isinstance(source.candidates(), Tableaux):
        source.session.refuse("it names columns of --data", "features")
    return source.candidates(), source.observations() if source.data_file else None
