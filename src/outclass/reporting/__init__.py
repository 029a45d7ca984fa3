"""From run records to tables, and from tables to a page."""
