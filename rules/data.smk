# Both files are named after their content, so they are never stale. Both rules are local, as
# compute nodes are often offline.


rule dataset:
    output:
        layout.DATASETS / "{digest}.json",
    log:
        layout.LOGS / "dataset-{digest}.log",
    localrule: True
    shell:
        "{OUTCLASS} step prepare {WORK.file:q} {output:q} 2>&1 | tee {log:q} >&2"


rule encoder:
    output:
        layout.ENCODERS / "{digest}.json",
    log:
        layout.LOGS / "encoder-{digest}.log",
    localrule: True
    shell:
        "{OUTCLASS} step prepare {WORK.file:q} {output:q} 2>&1 | tee {log:q} >&2"
