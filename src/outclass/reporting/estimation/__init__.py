"""Estimates errors, intervals and p-values from a handful of runs. See docs/statistics.md."""
