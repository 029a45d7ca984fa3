# A test set is made once for its dataset, transformation and seed, and all runs share it.
from outclass.harness.robustness import environment_stamp


localrules:
    test_set,
    parse_test_set,


def test_set_sources(wildcards):
    return PREPARATIONS[layout.TEST_SETS / f"{wildcards.digest}.json"].needs


use rule dataset as test_set with:
    input:
        lambda wildcards: [ancient(path) for path in test_set_sources(wildcards)],
    output:
        layout.TEST_SETS / "{digest}.json",
    log:
        layout.LOGS / "test-set-{digest}.log",


use rule dataset as parse_test_set with:
    input:
        rules.test_set.output,
    output:
        layout.TEST_SETS / f"{{digest}}.{PARSER}.json",
    log:
        layout.LOGS / "parse-test-set-{digest}.log",


# TextFlint is GPL and has pins of its own, so it lives in its own environment and process.
rule textflint:
    output:
        environment_stamp(),
    log:
        layout.LOGS / "textflint.log",
    priority: FIRST
    localrule: True
    shell:
        "{OUTCLASS} step textflint 2>&1 | tee {log:q} >&2"
