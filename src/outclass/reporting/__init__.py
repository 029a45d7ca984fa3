"""Turns run records into tables, statistics, figures and a page.

`collection` turns the records into tables, `analysis` computes each statistic from those with the
methods in `estimation`, and `page` draws a report from the stored tables alone.
"""
