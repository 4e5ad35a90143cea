"""Families of statistics. Each owns its interval, its reasons for doubt and its paired comparison."""
