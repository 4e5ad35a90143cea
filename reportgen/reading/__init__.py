"""Files, frames and arrays, as one validated table. Whatever cannot be read with certainty raises InputError."""

from reportgen.reading.held_out import read_test
from reportgen.reading.means import read_values
from reportgen.reading.options import ReadOptions
from reportgen.reading.predictions import read_predictions

__all__ = ["ReadOptions", "read_predictions", "read_test", "read_values"]
