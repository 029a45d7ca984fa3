"""From a plan to Snakemake's jobs, and what those jobs do."""
