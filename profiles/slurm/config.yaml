# See docs/clusters.md. Keys and values that start with ? are Python.
__use_yte__: true
__definitions__:
  - from os import environ
  - from outclass.harness.workflow.slurm import notice_lost_jobs
  - notice_lost_jobs()

executor: slurm
jobs: 100
retries: 2 # each asks for more memory and time, and keeps the runs that had finished
latency-wait: 60 # for shared file systems
slurm-status-command: squeue # sacct never sees a job end on a cluster without accounting
slurm-init-seconds-before-status-checks: 5
slurm-logdir: results/logs/slurm

# Snakemake evaluates resources, so names are passed in quotes.
default-resources:
  disk_mb: 0 # jobs write only to the shared folder
  ?if environ.get("SBATCH_ACCOUNT"):
    slurm_account: ?repr(environ["SBATCH_ACCOUNT"])
  ?if environ.get("SBATCH_PARTITION"):
    slurm_partition: ?repr(environ["SBATCH_PARTITION"])
?if environ.get("OUTCLASS_GPU_PARTITION"):
  set-resources:
    train:
      slurm_partition: ?repr(environ["OUTCLASS_GPU_PARTITION"])
