"""One file for each family of cells. Its docstring heads its page, and `CELLS` lists its populations and alarms."""
