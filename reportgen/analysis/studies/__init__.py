"""The reports that are not one audit: a table of data sets, impact ratios, and the size of a future study."""
