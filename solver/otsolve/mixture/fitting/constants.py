"""The statistical constants of the mixture model, and of the search for its grammars."""

# The priors.
PROPORTIONS_PRIOR = 3.0  # Dirichlet prior on a group's proportions, in observations a grammar
SLIPS_PRIOR = 0.1, 20.0  # Beta prior on the rate of slips: so many slips, and other observations
MONOLINGUAL_PRIOR = 0.8  # probability that one of several groups keeps to one grammar
OWN_GRAMMAR_SHARE = 0.9  # a grammar is a group's own if it gives this share of the group's speech
OWN_GRAMMAR_ODDS = 4.0  # prior odds in favour of each such grammar after the first

# What counts for something.
MIN_EXPLAINED_OF_FORM = 0.1  # observations of a form that a grammar explains to answer for it
MIN_EXPLAINED_IN_ALL = 0.25  # observations that a grammar explains to stay in the mixture
MIN_SIZE_PROBABILITY = 1e-3  # a less probable number of grammars is not reported

# Expectation–maximisation.
EM_STEPS = 500  # at most
EM_TOLERANCE = 0.02  # a step that gains less log likelihood is the last, during the search
FINAL_EM_TOLERANCE = 1e-6  # the same, for the fit that is reported

# Estimating the prior over grammars.
POOL_DRAWS = 64, 4096  # the fewest and the most random rankings in the pool
POOL_CELLS = 1 << 23  # between those, the work that the pool may take, in cells
POOL_MISSING_MASS = 0.002  # a pool that seems to lack less of the prior than this is complete
SHARE_WALKS = 8  # random walks that estimate a share of the rankings too small for the pool
TYPICALITY_WALKS = 48  # random rankings among which the most typical is chosen

# Hill climbing.
PROPOSAL_NOISE_CAP = 0.01  # a new grammar is sought as if slips were no commoner than this
RESTARTS = 2  # climbs from random rankings for each new grammar
LOOKAHEAD = 2  # grammars added in a row, though none pays, while observations are unexplained
REMOVALS = 2  # the best ways to drop a grammar that are refined

# Gibbs sampling of the sets of grammars near the best.
SHORTLIST = 20  # alternatives from the pool to each grammar that was found
CHAINS = 48  # run side by side
SWEEPS, BURN_IN = 9, 3  # passes over the grammars in each chain, and how many are discarded
SPARE_SLOTS = 2  # further grammars that a chain may add
SMOOTHING = 20.0  # observations added to each slot, as fitted proportions would favour the start
FINALISTS = 24  # the most visited sets, whose expected error is computed

# Grammars that vary.
WEIGHT_SPREAD = 5.0  # standard deviation of the Gaussian prior on a weight, per usual violation
DIALECT_CORRELATIONS = 0.0, 0.8, 0.95  # of a weight between dialects: equally probable values
DIALECT_ODDS = 0.1  # prior odds of each further dialect
MIN_DEPARTURES = 3  # with fewer observations beyond their groups' rankings, nothing is said to vary
WEIGHT_TOLERANCE = 1e-4  # the slope at which a fit of weights has converged
MIN_GROUPS = 0.25  # groups that a dialect is expected to have, to stay in the mixture
SPLIT_AXES = 2  # principal components along which a dialect is split
PATIENCE = 10  # EM gives up on a move that this many more such steps would not make the best
SLIP_RATES = 40  # tried for rankings whose every group keeps to one, to compare the kinds
