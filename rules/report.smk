from uuid import uuid4

from outclass.reporting.ownership import is_missing

# `snakemake --report` shows only outputs, so it gets copies of the page and its figures.
COPIES = WORK.folder / "report"


def if_report_is_incomplete():
    """One more output, which no job has made yet, if the report has lost a file."""
    return [touch(WORK.flag(f"restored-{uuid4().hex}"))] if is_missing(WORK.report, ["*"]) else []


rule page:
    input:
        ABOUT,
        tables([*COLLECTED, *STATISTICS]),
    output:
        if_report_is_incomplete(),
        page=report(COPIES / "index.html", category="Page"),
        figures=report(
            directory(COPIES / "figures"), patterns=["{figure}.png"], category="Figures"
        ),
    params:
        code=source_digest("reporting"),
    log:
        WORK.logs / "page.log",
    localrule: True
    shell:
        "{OUTCLASS} step page {WORK.tables:q} {WORK.report:q} {COPIES:q} 2>&1 | tee {log:q} >&2"


# A failed run stops nothing else. It fails the workflow here, once the page shows it.
rule check:
    input:
        rules.collect.output.flag,
        rules.page.output.page,
        runs=tables(["runs"]),
    output:
        WORK.flag("complete"),
    log:
        WORK.logs / "check.log",
    retries: 0
    localrule: True
    shell:
        "{OUTCLASS} step check {WORK_FILE:q} {input.runs:q} {output:q} 2>&1 | tee {log:q} >&2"
