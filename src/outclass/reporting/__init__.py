"""Keeps the documented `outclass.reporting.tables.read_table` working."""
