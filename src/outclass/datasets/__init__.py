"""Datasets: the catalogue of public corpora, splits, samples and folds."""
