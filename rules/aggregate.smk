TABLES = WORK.report / "tables"


rule tables:
    input:
        [WORK.manifest(name) for name in WORK.bundle_names],
        WORK.described,
    output:
        runs=report(TABLES / "runs.csv", category="Tables"),
        summary=report(TABLES / "summary.csv", category="Tables"),
        comparisons=report(TABLES / "comparisons.csv", category="Tables"),
        claims=report(TABLES / "claims.csv", category="Tables"),
        flag=touch(WORK.flag("tabled")),
    log:
        LOGS / "tables.log",
    localrule: True
    shell:
        "{OUTCLASS} step tables {WORK.arguments:q} {TABLES:q} 2>&1 | tee {log:q} >&2"
