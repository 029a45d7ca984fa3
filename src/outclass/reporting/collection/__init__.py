"""Collects the tables that the analysis starts from, out of the records."""
