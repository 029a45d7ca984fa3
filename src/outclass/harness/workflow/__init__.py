"""Turns a plan into Snakemake's jobs, and does their work."""
