"""A data set and models, as a table of out-of-fold predictions."""

from reportgen.fitting.cross_validation import fit_out_of_fold
from reportgen.fitting.options import FitOptions

__all__ = ["FitOptions", "fit_out_of_fold"]
