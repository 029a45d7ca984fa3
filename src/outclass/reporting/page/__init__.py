"""Turns tables into figures, LaTeX and the page. It selects and renders, and computes nothing."""
