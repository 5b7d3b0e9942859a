"""A rich base: the inputs that a phonology's changes could have neutralised.

It has every input of the lexicon with each feature that may change set freely, and with perhaps one
deletable segment added or one insertable segment taken out.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from random import Random

from otsolve.lexicon.generated import Generated
from otsolve.phonology.inventory import Input

_CANDIDATES = 300_000
"""Past this many candidates in all, the inputs that have the most are left out."""


def rich_inputs(
    gen: Generated, attested: Sequence[Input], size: int, seed: int
) -> tuple[list[Input], bool]:
    """The base, or a sample of it if it has more than ``size`` inputs; and whether it is whole."""
    inputs = list(islice(_every(gen, attested), size + 1))
    whole = len(inputs) <= size
    if not whole:
        random = Random(seed)
        inputs = list(dict.fromkeys(_drawn(gen, attested, random) for _ in range(size)))
    costs = {urs: gen.count([(form,) for form in urs]) for urs in inputs}
    spent, kept = 0.0, set()
    for urs in sorted(inputs, key=costs.__getitem__):
        if spent < _CANDIDATES:
            spent += costs[urs]
            kept.add(urs)
    return [urs for urs in inputs if urs in kept], whole and len(kept) == len(inputs)


def _every(gen: Generated, attested: Sequence[Input]) -> Iterator[Input]:
    seen: set[Input] = set()
    for shape in (shape for urs in attested for shape in (urs, *_reshaped(gen, urs))):
        choices = [
            [segment, *gen.alternations.alternants[segment]] for form in shape for segment in form
        ]
        for segments in map(iter, product(*choices)):
            if (urs := tuple(tuple(islice(segments, len(form))) for form in shape)) not in seen:
                seen.add(urs)
                yield urs


def _drawn(gen: Generated, attested: Sequence[Input], random: Random) -> Input:
    urs = random.choice(attested)
    shape = random.choice([urs, *_reshaped(gen, urs)]) if random.random() < 0.5 else urs
    return tuple(
        tuple(random.choice([s, *gen.alternations.alternants[s]]) for s in form) for form in shape
    )


def _reshaped(gen: Generated, urs: Input) -> Iterator[Input]:
    """The inputs from which one deletion or one insertion makes this one."""
    deletable = sorted(gen.alternations.deletable)
    for m, form in enumerate(urs):
        longer = ((*form[:i], s, *form[i:]) for i in range(len(form) + 1) for s in deletable)
        shorter = (
            form[:i] + form[i + 1 :] for i, s in enumerate(form) if s in gen.alternations.insertable
        )
        yield from ((*urs[:m], other, *urs[m + 1 :]) for other in (*longer, *shorter))
