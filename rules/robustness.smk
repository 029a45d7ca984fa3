# A test set is made once for its dataset, transformation and seed, and all runs share it.


rule test_set:
    input:
        test_set_inputs,
    output:
        "results/test-sets/{digest}.json",
    log:
        "results/logs/test-set-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step prepare {output:q} 2>&1 | tee {log:q} >&2"


rule parse_test_set:
    input:
        ancient("results/test-sets/{digest}.json"),
    output:
        f"results/test-sets/{{digest}}.{PARSER}.json",
    log:
        "results/logs/parse-test-set-{digest}.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step prepare {output:q} 2>&1 | tee {log:q} >&2"


# TextFlint is GPL and has pins of its own, so it has its own environment, in the user's cache.
rule textflint:
    output:
        environment_stamp(),
    log:
        "results/logs/textflint.log",
    priority: FIRST
    localrule: True
    shell:
        "outclass step textflint 2>&1 | tee {log:q} >&2"
