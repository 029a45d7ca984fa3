# Snakemake applies this to every invocation.
keep-going: true
rerun-incomplete: true
# The workflow takes its own lock, which the system releases if the process dies.
nolock: true
# The workflow tells by itself when the experiment, its records or the source have changed.
rerun-triggers: mtime
scheduler: greedy
