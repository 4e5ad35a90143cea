"""Which column is what: as the options say, or else as its name and its content agree."""
