"""The experiment file, its grid of runs, and the run store."""
