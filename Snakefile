# snakemake --cores N [--configfile FILE]; docs/architecture.md explains the stages.


include: "rules/common.smk"
include: "rules/data.smk"
include: "rules/robustness.smk"
include: "rules/train.smk"
include: "rules/aggregate.smk"
include: "rules/report.smk"


rule all:
    default_target: True
    input:
        rules.tables.output,
        rules.page.output,
        rules.check.output,
