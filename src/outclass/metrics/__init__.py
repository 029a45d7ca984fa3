"""Scores of predictions against gold, and the kinds of mistake, in NumPy."""
