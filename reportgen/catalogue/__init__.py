"""Another way to import the records of metrics and methods, for modules that have yet to use their homes."""

from reportgen.inference.methods import Method, describe_method
from reportgen.metrics import GROUP_RATES, METRICS, describe_metric
from reportgen.metrics import MetricDefinition as Metric

__all__ = ["GROUP_RATES", "METRICS", "Method", "Metric", "describe_method", "describe_metric"]
