"""How the rows came to be. `design.py` combines the sources of variation, which have a file each."""

from reportgen.inference.design.design import Influence, SamplingDesign, Source, Units
from reportgen.inference.design.uncertainty import Uncertainty

__all__ = ["Influence", "SamplingDesign", "Source", "Uncertainty", "Units"]
