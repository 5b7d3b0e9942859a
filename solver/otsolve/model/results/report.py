"""Several analyses of one file, gathered for display."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from otsolve.model.erc import ErcSet
from otsolve.model.results.evaluation import Evaluation
from otsolve.model.results.lexicon.ur import UrFit
from otsolve.model.results.mixture import Mixture
from otsolve.model.results.outcome import Result
from otsolve.model.results.ranking import Basis, Check, Count
from otsolve.model.results.typology import Typology
from otsolve.model.results.variation.maxent import MaxentFit
from otsolve.model.tableaux import Tableaux


@dataclass(frozen=True)
class Report(Result):
    """The parts that suit the data. Those that do not are None.

    Attributes:
        data: The tableaux or ERCs themselves, where there is no ``evaluation`` to show them.
        evaluation: The tableaux under the rankings that fit.
        skipped: For each part that was past a limit, the reason.
    """

    title: str
    check: Check | None = None
    count: Count | None = None
    basis: Basis | None = None
    mixture: Mixture | None = None
    maxent: MaxentFit | None = None
    ur: UrFit | None = None
    typology: Typology | None = None
    evaluation: Evaluation | None = None
    data: Tableaux | ErcSet | None = None
    skipped: Mapping[str, str] = field(default_factory=dict)
