"""Descriptions of the baselines and heads. They import no torch, so planning starts at once."""
