"""Answers to questions about a sample that several grammars produced."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from otsolve.model.constraints import Constraints
from otsolve.model.erc import Erc
from otsolve.model.observation import Observation
from otsolve.model.ranking import Ranking
from otsolve.model.results.outcome import Outcome, Result
from otsolve.model.results.variation.selection import Prediction
from otsolve.runtime.errors import require

Method = Literal["likelihood", "betweenness"]
GrammarKind = Literal["categorical", "varying"]

DECISIVE = 20
"""The Bayes factor that decides between the kinds: strong evidence (Kass and Raftery 1995)."""


@dataclass(frozen=True)
class Component:
    """One grammar of a mixture.

    Attributes:
        ranking: A ranking that satisfies the ERCs, or a MaxEnt grammar's constraints by weight.
        weight: Its share of what the grammars explain. The weights add up to 1.
        ercs: What the sample requires of it, if it is categorical.
        weights: Those of the constraints, if it is a MaxEnt grammar.
        predictions: A MaxEnt grammar's rates, beside those of the groups that speak it.
    """

    ranking: Ranking
    weight: float
    ercs: tuple[Erc, ...]
    weights: Mapping[str, float] | None = None
    predictions: tuple[Prediction, ...] = ()


@dataclass(frozen=True)
class Attribution:
    """The share of an observation that each grammar explains: all 0 if none produces it.

    Observations with the same input, output and features are added up. ``possible`` is false
    when no ranking at all produces it.
    """

    input: str
    output: str
    count: float
    features: Mapping[str, str]
    shares: tuple[float, ...]
    possible: bool


@dataclass(frozen=True)
class Usage:
    """How the ``count`` observations with these features divide among the grammars.

    Where the grammars vary, ``weights`` has the probability that each is the group's one grammar.
    """

    features: Mapping[str, str]
    count: float
    weights: tuple[float, ...]


@dataclass(frozen=True)
class Size:
    """The approximate posterior probability that there are this many grammars."""

    grammars: int
    probability: float


@dataclass(frozen=True)
class Mixture(Result):
    """Grammars that together explain a sample.

    Attributes:
        method: The learner that found them.
        constraints: The names of the ERCs' columns.
        grammars: Heaviest first.
        noise: The rate of slips, as estimated or as given.
        log_likelihood: Of the outputs, given the inputs and features.
        sizes: The numbers of grammars that the likelihood method weighed.
        usage: The grammars of each speaker or context, if features were used.
        observations: Who explains what.
        converged: False if the search stopped at the most grammars allowed.
        kind: Whether the grammars are rankings or MaxEnt grammars.
        log_bayes_factor: The evidence for varying grammars over categorical ones, as a natural
            log, if both kinds were fitted.
        notes: What a reader should know before trusting the result.
    """

    method: Method
    constraints: tuple[str, ...]
    grammars: tuple[Component, ...]
    noise: float
    log_likelihood: float
    sizes: tuple[Size, ...]
    usage: tuple[Usage, ...]
    observations: tuple[Attribution, ...]
    converged: bool
    kind: GrammarKind = "categorical"
    log_bayes_factor: float | None = None
    notes: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        """Stopped, if more grammars would have done better."""
        return Outcome.ANSWERED if self.converged else Outcome.STOPPED


@dataclass(frozen=True)
class Statement:
    """A node of the graph: an ERC, or else a feature's value, and how often it was observed."""

    erc: Erc | None
    feature: str = ""
    value: str = ""
    count: float = 1.0

    def __str__(self) -> str:
        return str(self.erc) if self.erc else f"{self.feature}={self.value}"


@dataclass(frozen=True)
class Link:
    """Two nodes, by position, that ``count`` observations implied together."""

    source: int
    target: int
    count: float = 1.0


@dataclass(frozen=True)
class CooccurrenceGraph(Result):
    """What a sample implies, and what it implies at once.

    ``impossible`` has the observations that no ranking produces, which are not in the graph.
    """

    constraints: Constraints
    nodes: tuple[Statement, ...]
    edges: tuple[Link, ...]
    impossible: tuple[Observation, ...] = ()

    def __post_init__(self) -> None:
        size, positions = len(self.constraints), range(len(self.nodes))
        ercs = [node.erc for node in self.nodes if node.erc]
        require(all(erc.size == size for erc in ercs), "nodes", f"ERCs of {size} marks")
        ends = all(edge.source in positions and edge.target in positions for edge in self.edges)
        require(ends, "edges", "pairs of positions in the list of nodes")
        for field, items in ("nodes", self.nodes), ("edges", self.edges):
            require(all(0 < item.count < 1e300 for item in items), field, "counted above zero")


@dataclass(frozen=True)
class Clustering(Result):
    """A graph in consistent clusters of nodes, with the nodes at which it was ``split``."""

    graph: CooccurrenceGraph
    clusters: tuple[tuple[int, ...], ...]
    split: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        positions = range(len(self.graph.nodes))
        for field, lists in ("clusters", self.clusters), ("split", [self.split]):
            known = all(node in positions for nodes in lists for node in nodes)
            require(known, field, "made of positions in the graph's list of nodes")


@dataclass(frozen=True)
class Hypotheses(Result):
    """A grammar for each cluster, weighted by how often the cluster's nodes were observed."""

    constraints: tuple[str, ...]
    grammars: tuple[Component, ...]


@dataclass(frozen=True)
class Cover(Result):
    """Grammars that between them produce every observation that any ranking can.

    No fewer than ``lower_bound`` do. ``proven`` says that these are that few.
    """

    constraints: tuple[str, ...]
    grammars: tuple[Component, ...]
    lower_bound: int
    proven: bool
    observations: tuple[Attribution, ...]

    @property
    def outcome(self) -> Outcome:
        """Inconsistent if an observation is beyond every ranking; stopped if unproven."""
        if not self.proven:
            return Outcome.STOPPED
        covered = all(observation.possible for observation in self.observations)
        return Outcome.ANSWERED if covered else Outcome.INCONSISTENT
