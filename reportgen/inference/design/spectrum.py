"""How much a series swings slowly, read from its first cosine terms (Müller 2014; Müller and Watson 2016).

The terms of a stationary series are nearly independent and normal, with its spectrum as their variances. A short
series cannot tell which spectrum it has, so the answer is averaged over many, each weighted by its likelihood: those of
independent noise plus an AR(1) part, of any share and speed. docs/methods.md gives the formulas.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import fft, special

from reportgen.inference import constants
from reportgen.inference.arrays import Floats


class Variance(NamedTuple):
    value: float
    #: For Student's t.
    degrees: float


@dataclass(frozen=True, eq=False)
class Spectra:
    """The candidates, one to a row, each for a series of variance 1."""

    prior: Floats
    #: The variance of each cosine term, and that of the series' sum over its length.
    of_terms: Floats
    of_sum: Floats
    #: How many correlation times of the AR(1) part the series spans.
    spans: Floats


@lru_cache(maxsize=64)
def candidates(length: int, slowest: float) -> Spectra:
    """In `slowest` steps, the autocorrelation of the slowest candidate falls to 1/e. The first is independent noise."""
    decays = slowest * np.geomspace(*constants.DECAY_TIMES)
    rho, share = (np.append(0, axis) for axis in np.meshgrid(np.exp(-1 / decays), special.expit(constants.SLOW_LOGITS)))
    prior = np.full(len(rho), (1 - constants.PRIOR_OF_INDEPENDENCE) / (len(rho) - 1))
    prior[0] = constants.PRIOR_OF_INDEPENDENCE
    frequencies = np.pi * np.arange(1, min(length - 1, constants.COSINE_TERMS) + 1)[:, None] / length
    of_terms = (1 - rho**2) / (1 - 2 * rho * np.cos(frequencies) + rho**2)
    correlation_time = (1 + rho) / (1 - rho)
    of_sum = correlation_time - 2 * rho * (1 - rho**length) / (length * (1 - rho) ** 2)
    spans = np.append(np.inf, length / correlation_time[1:])
    return Spectra(prior, (1 - share + share * of_terms).T, 1 - share + share * of_sum, spans)


def variance_of_sum(series: Floats) -> tuple[Variance, float]:
    """Also how few correlation times the series may well span: the lower quartile. It must not be constant."""
    spectra = candidates(len(series), constants.SLOWEST_DECAY * len(series))
    terms = _cosine_terms(series)
    scales = (1 / spectra.of_terms) @ terms**2 / len(terms)
    posterior = _posterior(spectra, scales, len(terms))
    order = np.argsort(spectra.spans)
    quartile = spectra.spans[order][np.searchsorted(posterior[order].cumsum(), constants.CHANCE_OF_TOO_SHORT)]
    return _summary(posterior, scales * spectra.of_sum * len(series), len(terms)), float(quartile)


def variances_of_contrasts(series: Floats, contrasts: Floats, changes: list[Floats], slowest: float) -> list[Variance]:
    """For each row of `contrasts`, the variance of its product with the series.

    A real change would pass for a slow swing, and hide itself. So the series may hold any one row of any one of
    `changes`, at a size that is integrated out as in restricted maximum likelihood.
    """
    spectra = candidates(len(series), slowest)
    terms, shapes, precisions = _cosine_terms(series), _cosine_terms(np.vstack(changes)), 1 / spectra.of_terms.T
    shapes /= np.linalg.norm(shapes, axis=1, keepdims=True)
    information, whole, degrees = shapes**2 @ precisions, terms**2 @ precisions, len(terms) - 1
    scales = np.maximum(whole - ((shapes * terms) @ precisions) ** 2 / information, 1e-12 * whole) / degrees
    prior = np.concatenate([np.ones(len(kind)) / len(kind) for kind in changes])[:, None]
    posterior = _posterior(spectra, scales, degrees, prior / np.sqrt(information))
    return [_summary(posterior, scales * (spectra.of_terms @ row**2), degrees) for row in _cosine_terms(contrasts)]


def _cosine_terms(series: Floats) -> Floats:
    return np.asarray(fft.dct(series, norm="ortho")[..., 1 : constants.COSINE_TERMS + 1])


def _posterior(spectra: Spectra, scales: Floats, degrees: int, factor: Floats | float = 1.0) -> Floats:
    """The series' own variance is integrated out, with a prior that is flat in its logarithm."""
    deviance = np.log(spectra.of_terms).sum(axis=1) + degrees * np.log(scales)
    return np.asarray(special.softmax(np.log(spectra.prior * factor) - deviance / 2))


def _summary(posterior: Floats, variances: Floats, degrees: int) -> Variance:
    """The one variance and degrees of freedom whose logarithm has the mixture's mean and spread."""

    def log_bias(df: float) -> float:
        return float(np.log(df / 2) - special.digamma(df / 2))

    logs = np.log(variances)
    mean = float((posterior * logs).sum())
    # The logarithm of a χ² on ν degrees of freedom has a variance of about 2/(ν − 1).
    spread = float((posterior * (logs - mean) ** 2).sum() + special.polygamma(1, degrees / 2))
    matched = min(2 / spread + 1, degrees)
    return Variance(float(np.exp(mean + log_bias(degrees) - log_bias(matched))), matched)
