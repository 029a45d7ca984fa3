"""What the Snakemake rules need: the work that remains, and the steps that do it."""
