"""Reads the rows of tables, JSON and frames alike, as records whose columns get roles."""
