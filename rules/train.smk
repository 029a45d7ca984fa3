# A job trains a bundle of runs into the store, and declares only a manifest: Snakemake deletes
# the outputs of a job that fails, and finished runs must outlive that.
from outclass.workflow.resources import memory_mb, minutes


def asked(amount):
    return lambda wildcards, attempt: amount(WORK.bundle(wildcards.bundle), attempt)


rule train:
    wildcard_constraints:
        bundle=r"\d+-\d+",
    input:
        lambda wildcards: WORK.bundle(wildcards.bundle).inputs,
    output:
        WORK.manifest("{bundle}"),
    log:
        LOGS / "train-{bundle}.log",
    params:
        bundle=lambda wildcards: WORK.bundle_file(wildcards.bundle),
    threads: WORK.plan.experiment.threads
    resources:
        gpu=1,
        mem_mb=asked(memory_mb),
        runtime=asked(minutes),
    conda:
        "../envs/main.yaml"
    shell:
        "{TRAINER} step train {params.bundle:q} {output:q} > {log:q} 2>&1"


# Derived runs, such as ensembles, only read stored scores.
use rule train as derive with:
    wildcard_constraints:
        bundle=r"\d+-derived",
    input:
        lambda wildcards: WORK.bundle(wildcards.bundle).inputs,
        [WORK.manifest(name) for name in WORK.bundle_names if not name.endswith("derived")],
    threads: 1
    resources:
        gpu=0,
        mem_mb=asked(memory_mb),
        runtime=asked(minutes),
