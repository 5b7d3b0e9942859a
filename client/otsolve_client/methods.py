"""The operations that the clients offer: one line for each RPC."""

import otsolve
from otsolve_client.base import Base, Method, StreamingMethod


class Methods(Base):
    """A method for each operation, with the name and the types of the library's function."""

    check = Method(otsolve.check)
    rankings = StreamingMethod(otsolve.rankings)
    rank = Method(otsolve.rank)
    basis = Method(otsolve.basis)
    dominations = Method(otsolve.dominations)
    count = Method(otsolve.count)
    sample = Method(otsolve.sample)
    compare = Method(otsolve.compare)
    repair = Method(otsolve.repair)
    predict = Method(otsolve.predict)
    hg_weights = Method(otsolve.hg_weights)

    evaluate = Method(otsolve.evaluate)
    contenders = Method(otsolve.contenders)
    typology = StreamingMethod(otsolve.typology)
    hg_typology = StreamingMethod(otsolve.hg_typology)
    t_order = Method(otsolve.t_order)

    learn_mixture = Method(otsolve.learn_mixture)
    build_graph = Method(otsolve.build_graph)
    split_clusters = Method(otsolve.split_clusters)
    construct_hypotheses = Method(otsolve.construct_hypotheses)
    fewest_grammars = Method(otsolve.fewest_grammars)
    generate_syllables = Method(otsolve.generate_syllables)
    run_trials = StreamingMethod(otsolve.run_trials)
    simulate = Method(otsolve.simulate)

    fit_maxent = Method(otsolve.fit_maxent)
    predict_maxent = Method(otsolve.predict_maxent)
    simulate_maxent = Method(otsolve.simulate_maxent)
    cross_validate_maxent = Method(otsolve.cross_validate_maxent)
    compare_maxent = Method(otsolve.compare_maxent)
    drop_one_maxent = Method(otsolve.drop_one_maxent)
    bootstrap_maxent = Method(otsolve.bootstrap_maxent)

    learn_urs = Method(otsolve.learn_urs)
    rich_base = Method(otsolve.rich_base)
    predict_words = Method(otsolve.predict_words)
    ur_tableaux = Method(otsolve.ur_tableaux)
