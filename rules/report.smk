# `snakemake --report` shows only outputs, so it gets copies of the report's files.
COPIES = WORK.folder / "report"
MAIN_TABLES = ["runs.csv", "summary.csv", "comparisons.csv", "claims.csv"]


rule page:
    input:
        rules.tables.output.flag,
    output:
        if_missing("index.html", "figures/*", "tables/*.md", "tables/*.tex"),
        [report(COPIES / name, category="Tables") for name in MAIN_TABLES],
        page=report(COPIES / "index.html", category="Page"),
        figures=report(
            directory(COPIES / "figures"), patterns=["{figure}.png"], category="Figures"
        ),
    params:
        originals=[WORK.report / "index.html", *(TABLES / name for name in MAIN_TABLES)],
    log:
        LOGS / "page.log",
    localrule: True
    shell:
        """
        {OUTCLASS} report {WORK.report:q} 2>&1 | tee {log:q} >&2
        mkdir -p {output.figures:q}
        cp {params.originals:q} {COPIES:q}
        find {WORK.report:q}/figures/ -maxdepth 1 -type f -name '*.png' \
            -exec cp {{}} {output.figures:q} ';'
        """


# A failed run stops nothing else. It fails the workflow here, once the page shows it.
rule check:
    input:
        runs=COPIES / "runs.csv",
    output:
        WORK.flag("complete"),
    log:
        LOGS / "check.log",
    retries: 0
    localrule: True
    shell:
        "{OUTCLASS} step check {input.runs:q} {output:q} 2>&1 | tee {log:q} >&2"
