"""The tables that the analysis starts from are collected from the records."""
