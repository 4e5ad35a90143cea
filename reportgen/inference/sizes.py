"""The cases that a study needs, from assumptions alone. All cases are independent, and all tests are two-sided."""

from bisect import bisect_left
from collections.abc import Callable
from math import sqrt

from scipy import special

from reportgen import limits
from reportgen.inference import intervals


def fewest_cases(is_enough: Callable[[int], bool], least: int) -> int | None:
    cases = least + bisect_left(range(least, limits.PLANNED_CASES + 1), True, key=is_enough)
    return cases if cases <= limits.PLANNED_CASES else None


def share_half_width(share: float, cases: int, confidence: float) -> float:
    """The wider of the textbook interval and Wilson's, which is wider near 0 and 1."""
    low, high = intervals.wilson(share * cases, cases, confidence)
    return max(float(high - low) / 2, intervals.z_value(confidence) * sqrt(share * (1 - share) / cases))


def mean_half_width(sd: float, cases: int, confidence: float) -> float:
    return intervals.t_value(confidence, cases - 1) * sd / sqrt(cases)


def auc_se(auc: float, prevalence: float, cases: int) -> float:
    return sqrt(intervals.newcombe_variance(auc, prevalence * cases, (1 - prevalence) * cases))


def auc_correlation(auc: float, correlation: float) -> float:
    """Between two models' AUCs, from that between their scores, taken as normal within each class.

    It is the correlation of a case's two placement values, whose moments are bivariate normal probabilities.
    """

    def covariance(of_scores: float) -> float:
        return auc * (1 - auc) - 2 * float(special.owens_t(special.ndtri(auc), sqrt((2 - of_scores) / (2 + of_scores))))

    return covariance(correlation) / covariance(1)


def discordance(first: float, second: float, correlation: float) -> float:
    """The share of cases on which just one of two models is right."""
    both = first * second + correlation * sqrt(first * (1 - first) * second * (1 - second))
    return first + second - 2 * both


def mcnemar_power(difference: float, discordant: float, cases: int, confidence: float) -> float:
    """Connor's (1987) formula, less one case for continuity, since the exact test is the one that will be used."""
    lead = abs(difference) * cases - 1 - intervals.z_value(confidence) * sqrt(cases * discordant)
    return float(special.ndtr(lead / sqrt(cases * (discordant - difference**2))))


def paired_t_power(difference: float, se: float, cases: int, confidence: float) -> float:
    """With the noncentral t taken as a shifted central one."""
    return float(special.stdtr(cases - 1, abs(difference) / se - intervals.t_value(confidence, cases - 1)))


def se_of_difference(first: float, second: float, correlation: float) -> float:
    return sqrt(first**2 + second**2 - 2 * correlation * first * second)
