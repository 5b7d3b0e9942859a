"""A job for every operation, at a small size, a large one and ten times that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import factorial, isclose
from pathlib import Path
from typing import Any

import numpy as np

import otsolve
from benchmarks import inputs
from benchmarks.lexicons import write_lexicon
from benchmarks.mixture_systems import large_system, mixed_sample
from otsolve import ErcSet, Tableaux
from otsolve.formats.tables.grid_writer import to_csv
from otsolve.maxent.selection import without
from otsolve.model.results.simulation import Study


@dataclass(frozen=True)
class Job:
    """One call, the command that asks the same, and a test of the answer."""

    size: str
    operation: Callable[..., Any]
    arguments: tuple[Any, ...]
    command: Sequence[object] | None
    right: Callable[[Any], object]
    options: dict[str, Any] = field(default_factory=dict)


def jobs(scale: int, seed: int, folder: Path, corpus: Path | None) -> list[Callable[[], list[Job]]]:
    """Groups of jobs, not yet built. ``scale`` is 0 for small, 1 for large and 2 for ten times."""
    groups = _languages, _erc_sets, _censuses, _typologies, _mixtures, _weights, _lexicons
    drawn = [partial(group, scale, seed, folder) for group in groups]
    return [*drawn, partial(_stress, corpus)] if corpus and scale == 1 else drawn


def _saved(data: Tableaux | ErcSet, folder: Path) -> tuple[str, Tableaux | ErcSet, Path]:
    """The size of some data, the data as read from a file, and the file."""
    path = folder / f"{len(list(folder.iterdir()))}.txt"
    otsolve.write(data, path)
    if isinstance(data, ErcSet):
        return f"{len(data):,} ERCs × {len(data.constraints)}", otsolve.read(path), path
    size = f"{len(data):,} × {len(data.spans[0]):,} × {len(data.constraints)}"
    return size, otsolve.read(path), path


def _maker(data: Tableaux | ErcSet, folder: Path) -> Callable[..., Job]:
    """Makes jobs on one file. An option of the library is the flag of the same name."""
    size, data, path = _saved(data, folder)

    def job(operation: Callable[..., Any], command: str, right: Any, **options: Any) -> Job:
        flags = [
            f"--{name}={value}" if name != "n" else f"-n{value}" for name, value in options.items()
        ]
        return Job(size, operation, (data,), [*command.split(), path, *flags], right, options)

    return job


def _fits(data: Tableaux | ErcSet, ranking: Sequence[str]) -> bool:
    if isinstance(data, Tableaux):
        return not otsolve.evaluate(data, ranking=ranking).errors
    order = data.constraints.columns(ranking, "ranking")
    return all(erc.holds(order) for erc in data)


def _exhausts(data: Tableaux, languages: Any) -> bool:
    return sum(language.count for language in languages) == factorial(len(data.constraints))


def _languages(scale: int, seed: int, folder: Path) -> list[Job]:
    constraints, size, candidates = [(10, 10, 6), (30, 1000, 20), (30, 10_000, 20)][scale]
    data = inputs.language(constraints, size, candidates, seed, unobserved=size // 10)
    job, (label, data, path) = _maker(data, folder), _saved(data, folder)
    ranking = otsolve.check(data).ranking

    def summary(ercs: Any) -> bool:
        given = ErcSet(data.constraints, tuple(argument.erc for argument in ercs))
        return otsolve.count(given).count == otsolve.count(data).count

    def always(found: Any) -> bool:
        return all(ranking.index(d.higher) < ranking.index(d.lower) for d in found.dominations)

    return [
        job(otsolve.check, "check", lambda r: _fits(data, r.ranking)),
        job(otsolve.rank, "rank", lambda r: _fits(data, [c for s in r.strata for c in s])),
        job(otsolve.basis, "basis", lambda r: summary(r.ercs)),
        job(otsolve.dominations, "dominations", always),
        job(otsolve.predict, "predict", lambda r: len(r.forecasts) == size // 10),
        job(
            otsolve.hg_weights,
            "hg weights",
            lambda r: not otsolve.evaluate(data, weights=r.weights).errors,
        ),
        Job(label, otsolve.compare, (data, data), ["compare", path, path], lambda r: r.equivalent),
        Job(
            label,
            otsolve.evaluate,
            (data,),
            ["evaluate", path, "--ranking", ranking],
            lambda r: not r.errors,
            {"ranking": ranking},
        ),
        _maker(inputs.slips(constraints, size // 2, seed), folder)(
            otsolve.repair, "repair", lambda r: r.optimal and r.cost <= 5
        ),
    ]


def _erc_sets(scale: int, seed: int, folder: Path) -> list[Job]:
    data = inputs.ercs(*[(10, 10), (500, 10_000), (500, 100_000)][scale], seed)
    return [_maker(data, folder)(otsolve.check, "check", lambda r: _fits(data, r.ranking))]


def _censuses(scale: int, seed: int, folder: Path) -> list[Job]:
    data, many = (
        inputs.ercs(*[(8, 8), (30, 60), (30, 600)][scale], seed),
        [10, 3000, 30_000][scale],
    )
    loose = inputs.ercs(*[(8, 8), (30, 60), (30, 60)][scale], seed)
    job, of_loose = _maker(data, folder), _maker(loose, folder)

    def distinct(found: Any) -> bool:
        return len(set(found)) == len(found) and all(_fits(loose, r) for r in found[::97])

    return [
        job(otsolve.count, "count", lambda r: 0 < r.count < r.total),
        of_loose(
            otsolve.sample,
            "sample",
            lambda r: all(_fits(loose, x) for x in r.rankings[::97]),
            n=many,
        ),
        of_loose(otsolve.rankings, "rankings", distinct, limit=10 * many),
    ]


def _typologies(scale: int, seed: int, folder: Path) -> list[Job]:
    data = large_system(*[(6, 4, 6), (11, 8, 12), (12, 11, 12)][scale], seed)
    job = _maker(data, folder)
    weighted = large_system(*[(4, 3, 5), (7, 6, 6), (8, 9, 6)][scale], seed)
    wide = inputs.one_tableau([100, 100_000, 1_000_000][scale], seed)
    winner = otsolve.evaluate(wide, ranking=wide.constraints.names).candidates[0]
    length = [3, 7, 9][scale]
    return [
        job(otsolve.typology, "typology", partial(_exhausts, data)),
        job(otsolve.t_order, "t-order", lambda r: r.languages == len(list(otsolve.typology(data)))),
        _maker(weighted, folder)(otsolve.hg_typology, "hg typology", partial(_exhausts, weighted)),
        _maker(wide, folder)(
            otsolve.contenders, "contenders", lambda r: winner in r.tableaux[0].contenders
        ),
        Job(
            f"length {length}",
            otsolve.generate_syllables,
            (),
            ["syllables", "--length", length],
            lambda r: len(r) == 2 ** (length + 1) - 2,
            {"length": length},
        ),
    ]


def _stress(corpus: Path) -> list[Job]:
    data = otsolve.read(path := corpus / "praat/stress.OTGrammar")
    whole = partial(_exhausts, data)
    return [Job("Praat's stress system", otsolve.typology, (data,), ["typology", path], whole)]


def _mixtures(scale: int, seed: int, folder: Path) -> list[Job]:
    def sampled(system: Tableaux, size: int) -> tuple[str, tuple[Any, ...], list[object]]:
        label, system, path = _saved(system, folder)
        _, heard = mixed_sample(system, size, (0.5, 0.3, 0.2), noise=0, seed=seed)
        sample = path.with_suffix(".csv")
        sample.write_bytes(to_csv([("input", "output"), *((o.input, o.output) for o in heard)]))
        return (
            f"{label}, {size:,} heard",
            (system, otsolve.read_observations(sample)),
            [path, "--data", sample],
        )

    def explained(found: Any) -> bool:
        """All that was heard, but that a language of a token or two is rightly taken for noise."""
        return sum(each.count for each in found.observations if sum(each.shares) <= 0.5) <= 2

    shape, heard = [((8, 20, 5), 100), ((30, 100, 10), 10_000), ((30, 1000, 10), 100_000)][scale]
    size, data, files = sampled(large_system(*shape, seed), heard)
    few, modest, their_files = sampled(
        large_system(10, [10, 30, 300][scale], 5, seed), [30, 300, 3000][scale]
    )
    trials = [1, 10, 100][scale]
    study = Study(languages=(3,), pairs=(30,), trials=trials, speakers="without", seed=seed)
    flags = [
        "--languages=3",
        "--pairs=30",
        f"--trials={trials}",
        "--speakers=without",
        f"--seed={seed}",
    ]
    graph = {"method": "betweenness"}
    built = otsolve.build_graph(*modest)
    clustering = otsolve.split_clusters(built)
    system = otsolve.generate_syllables()

    def ercs_of(cluster: Sequence[int]) -> ErcSet:
        return ErcSet(built.constraints, tuple(e for n in cluster if (e := built.nodes[n].erc)))

    def hypotheses_fit(found: Any) -> bool:
        return all(_fits(ErcSet(built.constraints, g.ercs), g.ranking) for g in found.grammars)

    return [
        Job(few, otsolve.build_graph, modest, None, lambda r: r.edges and not r.impossible),
        Job(
            few,
            otsolve.split_clusters,
            (built,),
            ["graph", *their_files],
            lambda r: all(otsolve.check(ercs_of(cluster)).consistent for cluster in r.clusters),
        ),
        Job(few, otsolve.construct_hypotheses, (clustering,), None, hypotheses_fit),
        Job(
            f"{2 * trials} trials",
            otsolve.run_trials,
            (system, study),
            None,
            lambda r: len(r) == 2 * trials,
        ),
        Job(size, otsolve.learn_mixture, data, ["mixture", *files], explained),
        Job(
            f"{few}, graph",
            otsolve.learn_mixture,
            modest,
            ["mixture", *their_files, "--method=betweenness"],
            lambda r: r.grammars,
            graph,
        ),
        Job(
            few,
            otsolve.fewest_grammars,
            modest,
            ["fewest", *their_files],
            lambda r: r.lower_bound <= 3,
        ),
        Job(
            f"{2 * trials} trials",
            otsolve.simulate,
            (system, study),
            ["simulate", *flags],
            lambda r: r.complete,
        ),
    ]


def _weights(scale: int, seed: int, folder: Path) -> list[Job]:
    data = inputs.variation(*[(20, 4, 6), (2000, 20, 50), (20_000, 20, 50)][scale], seed)
    job, (size, data, path) = _maker(data, folder), _saved(data, folder)
    fewer = inputs.variation(*[(20, 4, 6), (200, 20, 20), (2000, 20, 20)][scale], seed)
    repeat, (few, fewer, their_path) = _maker(fewer, folder), _saved(fewer, folder)
    fit = otsolve.fit_maxent(data)
    typed = [f"--weight={name}={weight}" for name, weight in fit.weights.items()]
    whole = otsolve.MaxentModel(str(their_path), fewer)

    def converged(found: Any) -> bool:
        return found.converged

    def balanced(found: Any) -> bool:
        """At the optimum, expected violations equal observed ones for every positive weight."""
        gap = np.array([p.predicted - p.observed for p in found.predictions]) @ data.dense
        return bool(
            np.abs(gap[np.array(list(found.weights.values())) > 0]).max() < 1e-4 * len(data)
        )

    return [
        job(otsolve.fit_maxent, "maxent fit", balanced),
        Job(
            size,
            otsolve.predict_maxent,
            (data, fit.weights),
            ["maxent", "predict", path, *typed],
            lambda r: isclose(r.log_likelihood, fit.log_likelihood),
        ),
        Job(
            size,
            otsolve.simulate_maxent,
            (data, fit.weights),
            ["maxent", "simulate", path, *typed],
            lambda r: sum(o.count for o in r.observations) == 100 * len(data),
        ),
        repeat(otsolve.cross_validate_maxent, "maxent cross-validate", converged),
        repeat(otsolve.drop_one_maxent, "maxent drop-one", converged),
        repeat(otsolve.bootstrap_maxent, "maxent bootstrap", converged),
        Job(
            few,
            otsolve.compare_maxent,
            ([whole, without(whole, ["C1"])],),
            ["maxent", "compare", their_path, "--without=C1"],
            converged,
        ),
    ]


def _lexicons(scale: int, seed: int, folder: Path) -> list[Job]:
    morphemes, words = [(12, 30), (100, 500), (1000, 5000)][scale]
    path = write_lexicon(folder, morphemes, words, seed)
    project, size = otsolve.read_project(path), f"{morphemes:,} morphemes, {words:,} words"
    weights = otsolve.learn_urs(project).weights

    def accurate(found: Any) -> bool:
        return min(p.predicted for p in found.predictions if p.observed) > 0.9

    # The commands that use a grammar learn it first, so they have no time of their own.
    return [
        Job(size, otsolve.learn_urs, (project,), ["ur", "learn", path], accurate),
        Job(size, otsolve.ur_tableaux, (project,), None, lambda r: len(r) == words),
        Job(size, otsolve.rich_base, (project, weights), None, lambda r: r.restrictive),
        Job(
            size,
            otsolve.predict_words,
            (project, weights, ["/tod/"]),
            None,
            lambda r: r.predictions[0].output == "tot",
        ),
    ]
