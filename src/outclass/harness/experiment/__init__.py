"""The experiment file, and its grid of cells and runs."""
