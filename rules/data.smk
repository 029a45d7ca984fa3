# These files are named after their content, so they are never stale. The rules are local, as
# compute nodes are often offline.
from outclass.datasets.parser import PARSER


rule dataset:
    output:
        layout.DATASETS / "{digest}.json",
    log:
        layout.LOGS / "dataset-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "{OUTCLASS} step prepare {WORK_FILE:q} {output:q} 2>&1 | tee {log:q} >&2"


localrules:
    parse,


use rule dataset as parse with:
    input:
        rules.dataset.output,
    output:
        layout.DATASETS / f"{{digest}}.{PARSER}.json",
    log:
        layout.LOGS / "parse-{digest}.log",


rule encoder:
    output:
        layout.ENCODERS / "{digest}.json",
    log:
        layout.LOGS / "encoder-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "{OUTCLASS} step prepare {WORK_FILE:q} {output:q} 2>&1 | tee {log:q} >&2"
