"""The steps that every question shares: from some rows to evidence, and from evidence to verdicts."""
