"""A rich base: the inputs that a phonology's changes could have neutralised.

It has every input of the lexicon with each feature that may change set freely, and with perhaps one
deletable segment added or one insertable segment taken out.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from random import Random
from typing import NamedTuple

from otsolve.lexicon.learn.generated import Generated
from otsolve.lexicon.learn.lexicon import UrLexicon
from otsolve.lexicon.listed import Listed
from otsolve.phonology.inventory import Input

SIZE = 2000

Rooted = tuple[Input, frozenset[int]]
"""An input, and which of its morphemes are roots."""


class BaseSample(NamedTuple):
    """Inputs that have candidates, and whether they are the whole base and not a sample of it."""

    inputs: list[Rooted]
    complete: bool


def base_of(lexicon: UrLexicon, size: int, seed: int) -> BaseSample:
    """The base of a lexicon, or a sample of it if it has more than ``size`` inputs."""
    language, gen, random = lexicon.language, lexicon.language.gen, Random(seed)
    if isinstance(gen, Listed):
        drawn = sorted(random.sample(range(len(gen.inputs)), min(size, len(gen.inputs))))
        return BaseSample([(gen.inputs[n], frozenset({0})) for n in drawn], len(gen.inputs) <= size)
    words = language.words.values()
    attested = [(urs, word.roots) for word in words for urs, _ in lexicon.inputs(word.meanings)]
    inputs = list(islice(_every(gen, attested), size + 1))
    if not (complete := len(inputs) <= size):
        inputs = list(dict(_drawn(gen, attested, random) for _ in range(size)).items())
    return BaseSample([rooted for rooted in inputs if language.lattice(*rooted)], complete)


def _every(gen: Generated, attested: Sequence[Rooted]) -> Iterator[Rooted]:
    seen: set[Input] = set()
    for shape, roots in (
        (s, roots) for urs, roots in attested for s in (urs, *_reshaped(gen, urs))
    ):
        choices = [
            [segment, *gen.alternations.alternants[segment]] for form in shape for segment in form
        ]
        for segments in map(iter, product(*choices)):
            if (urs := tuple(tuple(islice(segments, len(form))) for form in shape)) not in seen:
                seen.add(urs)
                yield urs, roots


def _drawn(gen: Generated, attested: Sequence[Rooted], random: Random) -> Rooted:
    urs, roots = random.choice(attested)
    shape = random.choice([urs, *_reshaped(gen, urs)]) if random.random() < 0.5 else urs
    alternants = gen.alternations.alternants
    drawn = (tuple(random.choice([s, *alternants[s]]) for s in form) for form in shape)
    return tuple(drawn), roots


def _reshaped(gen: Generated, urs: Input) -> Iterator[Input]:
    """The inputs from which one deletion or one insertion makes this one."""
    deletable = sorted(gen.alternations.deletable)
    for m, form in enumerate(urs):
        longer = ((*form[:i], s, *form[i:]) for i in range(len(form) + 1) for s in deletable)
        shorter = (
            form[:i] + form[i + 1 :] for i, s in enumerate(form) if s in gen.alternations.insertable
        )
        yield from ((*urs[:m], other, *urs[m + 1 :]) for other in (*longer, *shorter))
