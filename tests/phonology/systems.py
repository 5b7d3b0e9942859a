"""Small random systems, and their candidates by a plain recursion that shares no code with GEN."""

import re
from itertools import pairwise, product
from random import Random

from otsolve import Changes, Faithfulness, Markedness, Phonology, Project, Prosody, Segment

VOICING = {"t": "d", "d": "t"}
SEGMENTS = (
    Segment("t"),
    Segment("d", {"voice": "+"}),
    *(Segment(v, {v: "+", "vowel": "+"}) for v in "ai"),
)
CLASSES = {"V": "a i", "C": "t d"}

# Each constraint, and the stretches of "#output#" that violate it.
SEGMENTAL = {
    "d {C, #}": "d[td#]",
    "V t V": "[ai]t[ai]",
    "C C": "[td][td]",
    "V V": "[ai][ai]",
    "# V": "#[ai]",
    "C #": "[td]#",
    "a []* i": "a[a-z]*i",
    "Agree(voice) of C": "td|dt",
    "OCP": "tt|dd|aa|ii",
}
# Each constraint, and its violations in a list of syllables.
SYLLABIC = {
    "Onset": lambda word: sum(s[0] in "ai" for s in word),
    "NoCoda": lambda word: sum(s[-1] in "td" for s in word),
    "*Complex": lambda word: sum(len(re.findall("[td]{2,}", s)) for s in word),
    "[coda +voice]": lambda word: sum(re.sub("^[td]*", "", s).count("d") for s in word),
    "[σ +heavy] #": lambda word: sum(s[-1] in "td" for s in word[-1:]),
    "C . C": lambda word: len(re.findall(r"[td]\.[td]", ".".join(word))),
}
FAITHFUL = (
    *("Ident(voice)", "Ident(voice) in root", "Max", "Max(V)", "Max-Affix", "Dep", "Linearity"),
    *("Uniformity", "Contiguity", "Anchor-L", "Anchor-R"),
)


def random_project(seed, inputs=3, constraints=6):
    random = Random(seed)
    syllabic = random.random() < 0.4
    changes = Changes(
        features={"voice": "C"} if random.random() < 0.7 else {},
        delete=random.choice(["", "C", "[]"]),
        insert=random.choice(["", "i", "i", "t"]),
        metathesis=random.choice(["", "", "[]"]),
        coalescence=random.choice(["", "", "C"]),
        at_most=random.choice([None, None, 2]),
    )
    marked = random.sample([*SEGMENTAL, *(SYLLABIC if syllabic else ())], constraints // 2)
    faithful = random.sample(FAITHFUL, constraints - len(marked))
    phonology = Phonology(
        SEGMENTS,
        changes,
        tuple(Markedness(name, name) for name in marked),
        tuple(Faithfulness(name, name) for name in faithful),
        classes=CLASSES,
        prosody=Prosody() if syllabic else None,
    )
    words = [
        "".join(random.sample([*random.choices("tdtdai", k=2), "a"], 3)) for _ in range(inputs)
    ]
    return Project(phonology=phonology, inputs=tuple({f"{w[:2]}+{w[2:]}": 0 for w in words}))


def every_candidate(project, typed):
    """The overt form, the form with its syllables, and the violations of each correspondence."""
    phonology, word, root = project.phonology, typed.replace("+", ""), typed.index("+")
    for output in _outputs(word, phonology.changes):
        overt = "".join(segment for segment, _ in output)
        marks = _faithfulness(word, root, output)
        marks |= {name: _stretches(regex, overt) for name, regex in SEGMENTAL.items()}
        for syllables in _syllabifications(overt) if phonology.prosody else [[overt]]:
            if phonology.prosody:
                marks |= {name: judge(syllables) for name, judge in SYLLABIC.items()}
            profile = tuple(float(marks[name]) for name in project.constraints)
            yield overt or "∅", ".".join(syllables) or "∅", profile


def _outputs(word, changes):
    """Each output, as its segments with the positions of their correspondents."""

    def versions(n):
        other = [(VOICING[word[n]], (n,))] if changes.features and word[n] in VOICING else []
        return [((word[n], (n,)), 0), *((version, 1) for version in other)]

    def rest(n):
        for added, cost in [([], 0), *(([(s, ())], 1) for s in changes.insert)]:
            if n == len(word):
                yield added, cost
                continue
            options = [([version], c, 1) for version, c in versions(n)]
            if changes.delete == "[]" or (changes.delete and word[n] in "td"):
                options.append(([], 1, 1))
            pair = word[n : n + 2]
            if changes.metathesis and len(set(pair)) == 2:
                swapped = product(versions(n + 1), versions(n))
                options += [([x, y], 1 + c + d, 2) for (x, c), (y, d) in swapped]
            if changes.coalescence and re.fullmatch("[td]{2}", pair):
                results = "td" if changes.features else set(pair)
                options += [([(s, (n, n + 1))], 1, 2) for s in results]
            for written, c, used in options:
                yield from ((added + written + tail, cost + c + d) for tail, d in rest(n + used))

    return [out for out, cost in rest(0) if changes.at_most is None or cost <= changes.at_most]


def _faithfulness(word, root, output):
    kept = [n for _, sources in output for n in sources]
    lost = set(range(len(word))) - set(kept)
    voiced = [n for segment, sources in output for n in sources if segment != word[n]]
    return {
        "Ident(voice)": len(voiced),
        "Ident(voice) in root": sum(n < root for n in voiced),
        "Max": len(lost),
        "Max(V)": sum(word[n] in "ai" for n in lost),
        "Max-Affix": sum(n >= root for n in lost),
        "Dep": sum(not sources for _, sources in output),
        "Linearity": sum(a > b for a, b in pairwise(kept)),
        "Uniformity": sum(len(sources) == 2 for _, sources in output),
        "Contiguity": _breaks(output, root),
        "Anchor-L": not output or 0 not in output[0][1],
        "Anchor-R": not output or len(word) - 1 not in output[-1][1],
    }


def _breaks(output, root):
    """The root has two segments, and is broken if something is inserted between them."""
    at = {n: i for i, (_, sources) in enumerate(output) for n in sources}
    return 0 in at and 1 in at and any(not sources for _, sources in output[at[0] : at[1]])


def _stretches(regex, output):
    text = f"#{output}#"
    ends = range(len(text) + 1)
    return sum(bool(re.fullmatch(regex, text[i:j])) for i in ends for j in ends if i < j)


def _syllabifications(text):
    if not text:
        yield []
    for end in range(1, len(text) + 1):
        if re.fullmatch("[td]*[ai][td]*", text[:end]):
            yield from ([text[:end], *rest] for rest in _syllabifications(text[end:]))
