"""Which of a project's candidates a stochastic grammar must be given.

The contenders will do, unless the grammar can choose a harmonically bounded candidate: under
negative weights, in a tie between weights that are clipped to zero, or by a slip.
"""

from otsolve.model.grammar import Grammar
from otsolve.model.project import Project
from otsolve.model.stochastic import StochasticGrammar
from otsolve.model.tableaux import Tableaux
from otsolve.runtime.limits import enforce
from otsolve.stochastic.methods.sampling import REPLICATE
from otsolve.typologies.declared import contender_tableaux, system_of


def candidates_for(data: Tableaux | Project, kind: Grammar | StochasticGrammar) -> Tableaux:
    """The tableaux or, for a project, the candidates that this kind of grammar can prefer."""
    if isinstance(data, Tableaux) or not data.phonology:
        return contender_tableaux(data)
    if isinstance(kind, Grammar):
        return system_of(data).every_candidate()
    if kind.model == "ot":
        return contender_tableaux(data)
    if can_be_negative(kind):
        return all_candidates(data)

    from otsolve.harmonic.contenders import unbounded_tableaux

    return unbounded_tableaux(data)


def can_be_negative(kind: StochasticGrammar) -> bool:
    """Whether the noise can make a further violation an advantage."""
    variant = kind.variant
    positive = variant.shares_weights and (variant.clip or variant.exponential)
    return kind.model == "hg" and not positive


def all_candidates(project: Project) -> Tableaux:
    """Every candidate of a project, if they are few enough to sample."""
    system = system_of(project)
    count = int(min(sum(each.lattice.count() for each in system.competitions), 1e30))
    what = "this noise lets any candidate win, and a table of them all by the draws of noise"
    enforce("cells", count * REPLICATE, what, "use --clip or --exponential, with noise on weights")
    return system.every_candidate()
