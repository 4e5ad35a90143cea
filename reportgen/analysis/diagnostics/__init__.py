"""What the report shows of a model beyond its estimates: curves, calibration, binned data and the like."""
