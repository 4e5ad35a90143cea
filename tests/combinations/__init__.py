"""Runs flags in combination on small files, and names whatever is wrong with the outcome.

`python -m tests.combinations` runs the whole sweep; tests/test_combinations.py runs a sample of it.
"""
