# A job puts its runs into the store, and declares only a manifest: Snakemake deletes the outputs
# of a job that fails, and finished runs must outlive that.
from outclass.harness.workflow import run_metrics

TRAINER = INVOCATION.trainer
METRICS_FILE = f"{layout.METRICS / WORK.plan.experiment.name}/{run_metrics.PATTERN}"


def job(rule, wildcards):
    return WORK.jobs[Path(WORK.manifest_pattern(rule).format(**wildcards))]


def jobs_from(first):
    """Jobs start in the order of the experiment file."""
    return len(WORK.jobs) - list(WORK.jobs.values()).index(first)


rule train:
    input:
        lambda wildcards: WORK.inputs(job("train", wildcards)),
    output:
        WORK.manifest_pattern("train"),
    log:
        WORK.log_pattern("train"),
    threads: lambda wildcards: job("train", wildcards).threads
    priority: lambda wildcards: jobs_from(job("train", wildcards))
    resources:
        gpu=1,
        mem_mb=lambda wildcards, attempt: job("train", wildcards).memory_mb(attempt),
        runtime=lambda wildcards, attempt: job("train", wildcards).minutes(attempt),
    conda:
        "../envs/main.yaml"
    shell:
        "{TRAINER} step job {WORK_FILE:q} {output:q} {threads} > {log:q} 2>&1"


# Ensembles, tuned runs, other decoders and the like only read stored scores.
rule derive:
    input:
        lambda wildcards: WORK.inputs(job("derive", wildcards)),
    output:
        WORK.manifest_pattern("derive"),
    log:
        WORK.log_pattern("derive"),
    priority: FIRST
    resources:
        mem_mb=lambda wildcards, attempt: job("derive", wildcards).memory_mb(attempt),
        runtime=lambda wildcards, attempt: job("derive", wildcards).minutes(attempt),
    conda:
        "../envs/main.yaml"
    shell:
        "{TRAINER} step job {WORK_FILE:q} {output:q} {threads} > {log:q} 2>&1"


# One run, asked for by name. For a whole experiment, `collect` writes all these files in one job.
rule metrics:
    input:
        lambda wildcards: INVOCATION.jobs_behind(Path(METRICS_FILE.format(**wildcards))),
    output:
        METRICS_FILE,
    log:
        f"{WORK.logs}/metrics/{run_metrics.PATTERN}.log",
    retries: 0
    localrule: True
    shell:
        "{OUTCLASS} step metrics {WORK_FILE:q} {output:q} 2>&1 | tee {log:q} >&2"
