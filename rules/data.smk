# These files are named after their content, so they are never stale. The rules are local, because
# compute nodes are often offline.


rule dataset:
    output:
        "results/datasets/{digest}.json",
    log:
        "results/logs/dataset-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step prepare {output:q} 2>&1 | tee {log:q} >&2"


rule parse:
    input:
        ancient("results/datasets/{digest}.json"),
    output:
        f"results/datasets/{{digest}}.{PARSER}.json",
    log:
        "results/logs/parse-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step prepare {output:q} 2>&1 | tee {log:q} >&2"


rule encoder:
    output:
        "results/encoders/{digest}.json",
    log:
        "results/logs/encoder-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step prepare {output:q} 2>&1 | tee {log:q} >&2"
