"""Corpora: records, readers, the catalogue of public corpora, and sampling."""
