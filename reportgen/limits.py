"""The largest input accepted. docs/inputs.md states each of these."""

ROWS = 50_000_000
COLUMNS = 10_000
CLASSES = 1_000
MODELS = 100
GROUPS = 1_000
CATEGORIES = 100
SITES = 1_000
DATASETS = 200
#: In a folder, or matching a pattern.
FILES = 10_000
SERIES = 100_000
FOLDS = 1_000
UNPACKED_BYTES = 4 * 2**30
FEWEST_RESAMPLES = 200
RESAMPLES = 100_000
#: From the several metrics of a smaller part, its rows' own numbers could be solved for.
FEWEST_CASES = 5
NOTES_BYTES = 200_000
