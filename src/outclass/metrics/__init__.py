"""Scores predictions against gold and sorts their mistakes, in NumPy."""
