"""Errors, intervals and tests for a handful of runs. docs/statistics.md explains the methods."""
