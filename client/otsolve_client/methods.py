"""The operations that the clients offer: one line for each RPC, written by ``make proto``."""

import otsolve
from otsolve_client.base import Base, Method


class Methods(Base):
    """A method for each operation, with the name and the types of the library's function."""

    check = Method(lambda: otsolve.check)
    rankings = Method(lambda: otsolve.rankings)
    rank = Method(lambda: otsolve.rank)
    basis = Method(lambda: otsolve.basis)
    dominations = Method(lambda: otsolve.dominations)
    count = Method(lambda: otsolve.count)
    sample = Method(lambda: otsolve.sample)
    compare = Method(lambda: otsolve.compare)
    repair = Method(lambda: otsolve.repair)
    predict = Method(lambda: otsolve.predict)
    hg_weights = Method(lambda: otsolve.hg_weights)
    evaluate = Method(lambda: otsolve.evaluate)
    contenders = Method(lambda: otsolve.contenders)
    typology = Method(lambda: otsolve.typology)
    hg_typology = Method(lambda: otsolve.hg_typology)
    t_order = Method(lambda: otsolve.t_order)
    learn_mixture = Method(lambda: otsolve.learn_mixture)
    build_graph = Method(lambda: otsolve.build_graph)
    split_clusters = Method(lambda: otsolve.split_clusters)
    construct_hypotheses = Method(lambda: otsolve.construct_hypotheses)
    fewest_grammars = Method(lambda: otsolve.fewest_grammars)
    generate_syllables = Method(lambda: otsolve.generate_syllables)
    run_trials = Method(lambda: otsolve.run_trials)
    simulate = Method(lambda: otsolve.simulate)
    fit_maxent = Method(lambda: otsolve.fit_maxent)
    predict_maxent = Method(lambda: otsolve.predict_maxent)
    simulate_maxent = Method(lambda: otsolve.simulate_maxent)
    cross_validate_maxent = Method(lambda: otsolve.cross_validate_maxent)
    compare_maxent = Method(lambda: otsolve.compare_maxent)
    drop_one_maxent = Method(lambda: otsolve.drop_one_maxent)
    bootstrap_maxent = Method(lambda: otsolve.bootstrap_maxent)
    learn_urs = Method(lambda: otsolve.learn_urs)
    rich_base = Method(lambda: otsolve.rich_base)
    predict_words = Method(lambda: otsolve.predict_words)
    ur_tableaux = Method(lambda: otsolve.ur_tableaux)
    generate_tableaux = Method(lambda: otsolve.generate_tableaux)
    define_constraints = Method(lambda: otsolve.define_constraints)
    solve_urs = Method(lambda: otsolve.solve_urs)
