# Short runs share a job, whose wildcards are then ranges such as 0..4, or names such as softmax+crf.
# A job writes its runs to results/runs and results/records, and declares only a manifest of them:
# Snakemake deletes the outputs of a job that fails, and finished runs must outlive that.


rule train:
    input:
        job_inputs,
    output:
        "results/experiments/{experiment}/train/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}-{job}.json",
    log:
        "results/logs/{experiment}/train/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}-{job}.log",
    threads: lambda wildcards: job(wildcards).threads
    priority: lambda wildcards: FIRST - 1 - job(wildcards).position
    resources:
        gpu=1,
        mem_mb=lambda wildcards, attempt: job(wildcards).memory_mb(attempt),
        runtime=lambda wildcards, attempt: job(wildcards).minutes(attempt),
    conda:
        "../envs/main.yaml"
    shell:
        "outclass step job {wildcards.job} {threads} > {log:q} 2>&1"


# Ensembles, tuned runs, other decoders and other tools' predictions need no model.
rule derive:
    input:
        job_inputs,
    output:
        "results/experiments/{experiment}/derive/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}-{job}.json",
    log:
        "results/logs/{experiment}/derive/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}-{job}.log",
    priority: FIRST
    resources:
        mem_mb=lambda wildcards, attempt: job(wildcards).memory_mb(attempt),
        runtime=lambda wildcards, attempt: job(wildcards).minutes(attempt),
    conda:
        "../envs/main.yaml"
    shell:
        "outclass step job {wildcards.job} {threads} > {log:q} 2>&1"


# Runs that another experiment or another machine made are in results/records, and need no job.
rule recorded:
    output:
        touch("results/experiments/{experiment}/recorded/{dataset}/{baseline}/{head}"),
    localrule: True


# This makes one run that is asked for by name. For a whole experiment, `collect` writes these files.
rule metrics:
    input:
        lambda wildcards: snakefile.jobs_behind(SCHEDULE, wildcards),
    output:
        "results/metrics/{experiment}/{study}/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}.json",
    log:
        "results/logs/{experiment}/metrics/{study}/{dataset}/{baseline}/{head}/n{size}-p{partition}-s{seed}.log",
    retries: 0
    localrule: True
    shell:
        "outclass step metrics {output:q} 2>&1 | tee {log:q} >&2"
