rule page:
    input:
        rules.tables.output.runs,
        rules.tables.output.summary,
        rules.tables.output.comparisons,
    output:
        WORK.report / "index.html",
        directory(WORK.report / "figures"),
    log:
        LOGS / "page.log",
    localrule: True
    shell:
        "{OUTCLASS} report {WORK.report:q} 2>&1 | tee {log:q} >&2"


# A failed run stops nothing else. It fails the workflow here, once the page shows it.
rule check:
    input:
        runs=rules.tables.output.runs,
        page=rules.page.output,
    output:
        WORK.flag("complete"),
    log:
        LOGS / "check.log",
    retries: 0
    localrule: True
    shell:
        "{OUTCLASS} step check {input.runs:q} {output:q} 2>&1 | tee {log:q} >&2"
