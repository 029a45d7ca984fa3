rule page:
    input:
        rules.tables.output.runs,
        rules.tables.output.summary,
        rules.tables.output.comparisons,
    output:
        report(WORK.report / "index.html", category="Page"),
        report(directory(WORK.report / "figures"), patterns=["{figure}.png"], category="Figures"),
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
