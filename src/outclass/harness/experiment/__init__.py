"""Reads the experiment file into its grid of cells and runs."""
