"""Every constant that was set by simulation or by judgement rather than derived, with its reason.

Each heading names the study that set its constants. After changing one, run that study again.
"""

from dataclasses import dataclass

# Proportions and confusion matrices: benchmarks/coverage.

#: Wilson's interval stops too far from 0 or 1 at a count this small, so the exact end replaces it there. Brown, Cai
#: and DasGupta (2001) propose 3 and 2 counts; with many trials, coverage still dips at 4 and 5.
WILSON_EDGE_COUNT = 5
WILSON_EDGE_COUNT_FEW_TRIALS = 2
WILSON_FEW_TRIALS = 50
#: The Dirichlet prior's weight over all cells: Jeffreys' ½ a cell for two classes, and no heavier for more.
DIRICHLET_PRIOR = 2.0
#: A class of fewer cases gets Jeffreys' ½ on its hits, or one that was never hit would seem unable to be.
DIRICHLET_SMALL_CLASS = 10
DIRICHLET_DRAWS = 4000
#: Fewer trials, or members of a class, than this are fragile.
FEWEST_OF_A_KIND = 5


# Rankings: benchmarks/coverage.


@dataclass(frozen=True)
class VariancePrior:
    """What the variance of a ranking metric usually is, as a multiple of a textbook curve."""

    #: The multiple far from a perfect score.
    most: float
    #: Near a perfect score real scores vary less: the multiple is √((1 − value) / taper).
    taper: float
    #: The observed variance and the usual one count equally when this many rows carry the observed one.
    strength: float


AUC_PRIOR = VariancePrior(most=1.25, taper=0.08, strength=5.5)
AVERAGE_PRECISION_PRIOR = VariancePrior(most=1.1, taper=0.4, strength=4)
#: A variance carried by m rows is too small on average, and is raised by this over m.
RANKING_VARIANCE_BIAS = 0.7
#: A perfect order shows no variance, yet is a sign that the scores vary little. It is trusted this far.
PERFECT_ORDER_TRUST = 0.4
#: The curves vanish at 1 faster than the doubt does. So the upper end reaches this share of the symmetric interval,
#: but stops this share of the remaining distance short of 1.
RANKING_UPPER_REACH = 0.9
RANKING_UPPER_GAP = 0.1
#: The variance, for each case, of the average precision of a class too small to show its own.
TINY_CLASS_VARIANCE = 0.1
#: Each positive flatters its own precision. The bias, (1 − AP)/positives, fades below an AP of one over this.
AVERAGE_PRECISION_BIAS_FADE = 3
#: A ranking is fragile when fewer rows than this carry its variance, unless each class has the second count.
FEWEST_CARRYING_A_RANKING = 2.5
AMPLE_FOR_A_RANKING = 40


# Means: benchmarks/coverage.


@dataclass(frozen=True)
class TailRule:
    """How far a mean's interval leans, and when it is fragile, for one kind of per-row number."""

    #: The lean towards the long side for each unit of skewness. Theory gives 0.75, but a sample understates a long
    #: tail, and the longer the tail, the more.
    long_side: float
    #: A sample that has missed the tail looks clean, so only its size can tell.
    fewest_rows: int
    #: The fewest rows that may carry the variance.
    fewest_carrying: int
    #: The skewness of one row that is assumed however tame the sample looks.
    least_skewness: float | None = None


BRIER_TAIL = TailRule(long_side=0.75, fewest_rows=20, fewest_carrying=2)
LOG_LOSS_TAIL = TailRule(long_side=1.1, fewest_rows=20, fewest_carrying=4)
POSITIVE_TAIL = TailRule(long_side=1.3, fewest_rows=30, fewest_carrying=8)
SIGNED_TAIL = TailRule(long_side=1.3, fewest_rows=15, fewest_carrying=3)
#: 400 rows seldom lack an error that comes once in 100. Squared normal errors have a skewness of 2.8, and real ones
#: seldom have less.
SQUARED_TAIL = TailRule(long_side=1.25, fewest_rows=400, fewest_carrying=15, least_skewness=3.2)
#: The lean away from the short side, for numbers that cannot be negative. Theory's 0.75 cuts too close.
SHORT_SIDE = 0.5
#: The lean of a ratio of means on the log scale, which has already removed most of its skewness.
LOG_RATIO_LONG_SIDE = 0.6
#: A sample can happen to lack this many large mistakes for each t²: two or three at 95%.
UNSEEN_MISTAKES = 0.65
#: An unseen wrong probability misses by at least this, and costs at least this much log loss.
UNSEEN_BRIER_MISS = 0.3
UNSEEN_LOG_LOSS = 0.5
#: An unseen miss of a number is this many times the usual one, and comes at most once in so many rows or clusters.
UNSEEN_MISS_SIZE = 10
UNSEEN_MISS_RARITY = 50

# The betting interval. These set its width only: its guarantee holds whatever they are.

#: Each gambler's guess at the SD, as a share of the most that the mean allows, and the gambler's share of the stake.
BETTING_GAMBLERS = ((1.0, 1 / 2), (0.4, 1 / 4), (0.4**2, 1 / 8), (0.4**3, 1 / 8))
#: The most of its wealth that a gambler may lose on one row. Waudby-Smith and Ramdas suggest 1/2 or 3/4.
BETTING_MOST_LOST = 0.75

# Calibration: benchmarks/coverage, families calibration and warnings.

#: Fewer of the rarer outcome than this are fragile.
FEWEST_FOR_A_FIT = 15
#: So is an intercept whose variance fewer rows than this carry, as for log loss.
FEWEST_CARRYING_AN_INTERCEPT = 4
#: The leans of the lower and upper end of a count's interval. A Poisson count has 1 for both, which cuts too close.
COUNT_LEANS = (-0.75, 1.0)
#: What is large enough to matter: 3 points of error beyond the noise, or a slope or ratio a quarter from 1.
CALIBRATION_ERROR_THAT_MATTERS = 0.03
CALIBRATION_FACTOR_THAT_MATTERS = 1.25

# Statistics that are only resampled: benchmarks/coverage/families/any_metric.py.

#: The bootstrap is fragile with fewer cases, or fewer in a class.
FEWEST_TO_RESAMPLE = 50
FEWEST_OF_A_CLASS_TO_RESAMPLE = 15
#: A user's function of numbers may turn on a tail. On 100 rows of t(5) errors, their SD was missed in 11% of samples.
FEWEST_TO_RESAMPLE_A_TAIL = 150
#: It is fragile when more than this share of the resamples give one value, as 63% do for a maximum.
MOST_TIED_RESAMPLES = 0.5
#: It is fragile when the function has no value in more than this share of them.
MOST_FAILED_RESAMPLES = 0.1
#: Such a function is fragile beyond this skewness of the resamples, which means that a few rows decide the value.
MOST_RESAMPLED_SKEWNESS = 0.5
#: Folds, groups and periods take at most this many resamples. A standard error is then known to 3%.
RESAMPLES_FOR_PARTS = 500

# Sampling weights: benchmarks/coverage/families/weights.py.

#: Fragile when one row holds over this share of the weight, and that is over so many times an equal share.
DOMINANT_WEIGHT_SHARE = 0.05
DOMINANT_WEIGHT_RATIO = 6

# Clusters: benchmarks/coverage.

FEWEST_CLUSTERS = 12
FEWEST_EFFECTIVE_CLUSTERS = 8
LARGEST_CLUSTER_SHARE = 0.3
#: Leaving out a unit divides by one minus its share. These cap that share, and the concentration that scales the
#: result back, so that one huge unit cannot make the variance infinite or nothing.
MOST_LEFT_OUT_SHARE = 0.75
MOST_CONCENTRATION = 0.5
#: When m units carry the variance, it has at most this many times m + 1 degrees of freedom: a normal's kurtosis.
DEGREES_PER_CARRYING_UNIT = 3

# Time: benchmarks/coverage, families time and drift.

#: The spectrum is read from at most this many cosine terms, so that fast cycles in a long series have no say.
COSINE_TERMS = 128
#: The prior over spectra. The AR(1) part's share of the variance has one of these logits: 5% to 98%.
SLOW_LOGITS = (-3, -2, -1, 0, 1, 2, 3, 4)
#: Its decay time is at most this share of the series, and takes 12 values from a hundredth of that to all of it.
SLOWEST_DECAY = 1 / 3
DECAY_TIMES = (0.01, 1, 12)
#: More narrows the interval for independent rows, and misleads more often on GARCH errors.
PRIOR_OF_INDEPENDENCE = 0.2
#: A series is fragile when there is this chance that it spans fewer correlation times, or when it has fewer times.
CHANCE_OF_TOO_SHORT = 0.25
FEWEST_CORRELATION_TIMES = 10
FEWEST_TIMES = 25
#: A swing whose decay time is longer than both this share of the series and this many steps counts as drift.
DRIFT_DECAY_SHARE = 0.1
DRIFT_DECAY_STEPS = 100
#: The mean and the change each use up one time, and a variance needs two more.
FEWEST_TIMES_FOR_DRIFT = 4
#: Blocks for resampling are this many correlation times long, which hides about a tenth of the variance.
CORRELATION_TIMES_PER_BLOCK = 5
FEWEST_BLOCKS = 6

# Folds: benchmarks/cv_study.py.

#: Pooled out-of-fold cases count as this many times fewer. No theory gives it: an unstable learner's score varies up
#: to about twice as much as that of independent rows, at 2 folds as at 10.
FOLD_INFLATION = 2.0
#: Rankings are made within folds when pooling moves the AUC by this many of its standard errors. To be more than luck,
#: the gap, or the part of it that follows the folds' base rates, must also be this many of its own standard deviations.
MOST_POOLING_BIAS = 0.5
POOLING_GAP_SDS = 3
CONFOUNDING_SDS = 2

# Comparisons and gaps: benchmarks/coverage, families winners and warnings.

#: With fewer in a class, DeLong's interval for a difference is too narrow, and Student's t replaces it.
FEWEST_FOR_DELONG = 10
#: A count of fewer trials than this, whose variance fewer than so many rows carry, shows too little of its own doubt.
FEW_TRIALS = 30
FEW_CARRYING_A_COUNT = 8
#: On a handful of cases, or for a lead that an unseen tail could undo, a test decides only below this p-value.
OVERWHELMING_P = 0.001
#: A comparison is borderline when its p-value is within this factor of α, and a requirement when its bound is within
#: this share of a side's length from that side's end. Either is about three Monte Carlo errors of 2,000 resamples.
BORDERLINE_P_FACTOR = 1.5
BORDERLINE_REACH = 0.1
#: For intervals that simulate from a model of the counts. It is not the user's seed, so no seed can be picked to pass.
FIXED_SEED = 0
#: A group of fewer cases cannot be called fine.
SMALL_GROUP = 30

# Censoring and sites. Checked by benchmarks/coverage/families/censoring.py and sites.py.

#: With fewer cases followed to the horizon without the event, each stands in for too many. The tail of a Kaplan-Meier
#: curve is commonly cut at about this number at risk.
FEWEST_AT_HORIZON = 10
#: Leaving early is said to go with the scores when this share left, and its concordance with them is this far from a
#: half, at this level.
CENSORED_SHARE_THAT_MATTERS = 0.1
LEAVING_CONCORDANCE_THAT_MATTERS = 0.05
LEAVING_ALPHA = 0.01
#: With fewer sites the summary is fragile, and with fewer than the second count, the range for a new one.
FEWEST_SITES = 3
FEWEST_SITES_TO_PREDICT = 10
#: Five wins out of five happen by chance, for one side or the other, 6.25% of the time.
FEWEST_DATASETS_TO_GENERALISE = 6
#: Credit scoring's rule of thumb, from Lewis (1994): a population stability index below this is little change.
STABILITY_INDEX_THAT_MATTERS = 0.1

#: Of the rarer outcome, for a smooth calibration curve: ten for each of its three coefficients. With the second
#: count it gets a fourth knot.
FEWEST_FOR_A_CURVE = 30
FEWEST_FOR_FOUR_KNOTS = 100

# A judge corrected by human labels (study: benchmarks/judged.py).
#: As Bonett and Price (2012) do for paired shares, the variance allows for one unseen disagreement each way.
UNSEEN_DISAGREEMENTS = 2
#: The smallest sample in the study. The judge's weight is fitted to the same labels.
FEWEST_HUMAN_LABELS = 30
