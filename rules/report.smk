rule page:
    input:
        rules.tables.output,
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
        WORK.folder / "complete",
    log:
        LOGS / "check.log",
    localrule: True
    shell:
        "{OUTCLASS} step check {input.runs:q} {output:q} 2>&1 | tee {log:q} >&2"
