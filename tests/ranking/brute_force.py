"""The judge of the property tests: every ranking, tried one at a time, with no shared code."""

from itertools import permutations
from random import Random

from otsolve import Candidate, Domination, Erc, ErcSet, Tableau, Tableaux

NAMES = "ABCDEFG"
ENGINES = ["sat", "cp-sat", "demotion"]


def random_tableaux(seed, most_constraints=6):
    """Small tableaux with ties, parses, rewards, lone candidates and a priori rankings."""
    random = Random(seed)
    size = most_constraints if seed % 16 == 0 else random.randint(1, min(5, most_constraints))
    truth = random.sample(range(size), size)
    marks = random.choice([[0, 1], [0, 0, 1, 2], [-1, 0, 0, 1], [0, 0.5, 300]])
    hidden, honest = random.random() < 0.6, random.random() < 0.6
    tableaux = []
    for t in range(random.randint(1, 4)):
        rows = [
            (f"o{random.randrange(3) if hidden else c}", random.choices(marks, k=size))
            for c in range(random.randint(1, 7))
        ]
        best = min(rows, key=lambda row: [row[1][c] for c in truth])
        heard = [best] if honest else random.choices(rows, k=random.choice([1, 1, 1, 2]))
        counts = {output: random.randint(1, 9) for output, _ in heard if random.random() < 0.8}
        tableaux.append(Tableau(f"i{t}", [Candidate(o, v, counts.get(o, 0)) for o, v in rows]))
    return with_a_priori(Tableaux.of(NAMES[:size], tableaux), random)


def random_ercs(seed, most_constraints=6, size=None):
    """ERCs with duplicates, empty rows and rows that are never true."""
    random = Random(seed)
    size = size or (most_constraints if seed % 16 == 0 else random.randint(1, 5))
    truth = random.sample(range(size), size)
    honest, marks = random.random() < 0.7, random.choice(["WLe", "WLeee", "WWLee"])
    ercs = []
    for _ in range(random.randint(0, 7)):
        erc = Erc.parse("".join(random.choices(marks, k=size)))
        flip = honest and not satisfies(str(erc), truth)
        ercs += [Erc(erc.l, erc.w, size) if flip else erc] * random.choice([1, 1, 2])
    return with_a_priori(ErcSet.parse(*map(str, ercs), constraints=NAMES[:size]), random)


def random_data(seed, most_constraints=7):
    return (random_ercs if seed % 3 == 0 else random_tableaux)(seed, most_constraints)


def with_a_priori(data, random):
    names = random.sample(data.constraints.names, len(data.constraints))
    pairs = [sorted(random.sample(range(len(names)), 2)) for _ in range(len(names) // 2)]
    dominations = [Domination(names[a], names[b]) for a, b in pairs if random.random() < 0.25]
    return data.declare(a_priori=dominations)


def satisfies(erc, order):
    return next((erc[c] for c in order if erc[c] != "e"), "W") == "W"


def allowed_orders(data):
    names = data.constraints.names
    pairs = [(names.index(d.higher), names.index(d.lower)) for d in data.constraints.a_priori]
    return [
        order
        for order in permutations(range(len(names)))
        if all(order.index(a) < order.index(b) for a, b in pairs)
    ]


def winning(tableaux, order):
    """The numbers of the winning candidates of each tableau."""
    rows = tableaux.violations[:, order].tolist()
    best = [min(rows[c] for c in span) for span in tableaux.spans]
    return [[c for c in span if rows[c] == best[t]] for t, span in enumerate(tableaux.spans)]


def failures(data, order):
    """The ERC numbers, or the (input, output) pairs, that a ranking gets wrong."""
    if isinstance(data, ErcSet):
        return {i for i, erc in enumerate(data) if not satisfies(str(erc), order)}
    return {
        (data.inputs[t], data.outputs[c])
        for t, won in enumerate(winning(data, order))
        for c in data.spans[t]
        if data.frequencies[c] and data.outputs[c] not in [data.outputs[w] for w in won]
    }


def fitting(data):
    return [order for order in allowed_orders(data) if not failures(data, order)]


def columns(data, ranking):
    return tuple(data.constraints.names.index(name) for name in ranking)
