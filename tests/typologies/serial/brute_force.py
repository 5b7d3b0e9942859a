"""Derivations under one ranking at a time, from candidates that share no code with GEN."""

from dataclasses import replace
from functools import cache
from itertools import permutations

from tests.phonology import systems


def serial_project(seed, inputs=2, constraints=5):
    """A random system, without the constraints whose judges know only forms as they begin."""
    project = systems.random_project(seed, inputs, constraints)
    kept = [c for c in project.phonology.faithfulness if not c.name.startswith(("Cont", "Anch"))]
    return replace(project, phonology=replace(project.phonology, faithfulness=tuple(kept)))


def every_derivation(project):
    """For each ranking, the derivations of each input: the overt form after each change."""
    phonology, names = project.phonology, project.constraints.names

    @cache
    def candidates(word, root):
        found = []
        for output in systems._outputs(word, replace(phonology.changes, at_most=1)):
            overt = "".join(segment for segment, _ in output)
            unchanged = output == [(segment, (n,)) for n, segment in enumerate(word)]
            marks = systems._faithfulness(word, root, output)
            marks |= {n: systems._stretches(regex, overt) for n, regex in systems.SEGMENTAL.items()}
            for syllables in systems._syllabifications(overt) if phonology.prosody else [None]:
                if phonology.prosody:
                    marks |= {name: judge(syllables) for name, judge in systems.SYLLABIC.items()}
                after = None if unchanged else (overt, _root_length(word, root, output))
                found.append(([marks[name] for name in names], after))
        return found

    def derivations(word, root, order):
        ranked = [([marks[c] for c in order], after) for marks, after in candidates(word, root)]
        best = min(marks for marks, _ in ranked)
        winners = {after for marks, after in ranked if marks == best}
        if None in winners:
            return {(word or "∅",)}
        return {(word, *rest) for after in winners for rest in derivations(*after, order)}

    return {
        order: {
            typed: {
                d[1:] or d for d in derivations(typed.replace("+", ""), typed.index("+"), order)
            }
            for typed in project.inputs
        }
        for order in permutations(range(len(names)))
    }


def _root_length(word, root, output):
    """An inserted segment joins the next morpheme or else the last, and a fusion the first."""
    if len(output) == len(word):
        return root
    following = [
        min((n for _, s in output[i:] for n in s), default=len(word) - 1)
        for i in range(len(output))
    ]
    return sum(0 <= n < root for n in following)


def footings(word):
    """One more foot on a string of s (unfooted), F (a foot alone), Tt and iI."""
    for n in range(len(word)):
        for foot in "F", "Tt", "iI":
            if word[n : n + len(foot)] == "s" * len(foot):
                yield word[:n] + foot + word[n + len(foot) :]


FOOTING = {
    "Parse": lambda w: w.count("s"),
    "Trochee": lambda w: w.count("F") + w.count("I"),
    "Iamb": lambda w: w.count("F") + w.count("T"),
    "NonFinality": lambda w: w[-1] != "s",
    "FootLeft": lambda w: w[0] == "s",
    "AllFeetRight": lambda w: sum(len(w) - 1 - n for n, c in enumerate(w) if c in "FtI"),
}


def footed(word, ranking):
    """The outputs of serial footing."""
    marks = {w: [FOOTING[name](w) for name in ranking] for w in (word, *footings(word))}
    winners = [w for w in marks if marks[w] == min(marks.values())]
    if word in winners:
        return {
            word.replace("Tt", "(ˈσσ)")
            .replace("iI", "(σˈσ)")
            .replace("F", "(ˈσ)")
            .replace("s", "σ")
        }
    return {output for w in winners for output in footed(w, ranking)}
