"""Intervals and tests, with no knowledge of reports.

A family (`families/`) knows what is measured, and a design (`design/`) knows how the rows came to be. They meet in
`estimation.py`.
"""
