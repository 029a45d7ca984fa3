"""The documented home of `read_table`."""

from outclass.analysis.tables import read_table

__all__ = ["read_table"]
