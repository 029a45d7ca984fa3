# snakemake --cores N [--configfile FILE] [TARGET]; docs/architecture.md shows the rule graph.


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/robustness.smk"
include: "rules/train.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        f"results/experiments/{NAME}/complete.json",
