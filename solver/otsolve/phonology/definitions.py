"""The definitions of constraints, in words and in the notation."""

from otsolve.model.project import Project
from otsolve.model.results.definitions import Definition, Definitions
from otsolve.phonology.faithfulness import MEANINGS
from otsolve.phonology.generator import Generator
from otsolve.phonology.standard import SCHEMATA, STANDARD


def define_constraints(project: Project | None = None) -> Definitions:
    """What each constraint of a project assigns violations for, or each that is built in.

    >>> define_constraints().constraints[0]
    Definition(name='Onset', meaning='syllable that has no onset', notation='. [nucleus]')
    """
    if project is not None:
        definitions = Generator.of(project).con.definitions
        return Definitions(tuple(definitions[name] for name in project.constraints))
    named = (found.defined(name) for name, found in STANDARD.items())
    others = (Definition(name, meaning, name) for name, meaning in (SCHEMATA | MEANINGS).items())
    return Definitions((*named, *others))
