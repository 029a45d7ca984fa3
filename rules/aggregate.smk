TABLES = WORK.report / "tables"


rule tables:
    input:
        [WORK.manifest(name) for name in WORK.bundle_names],
        WORK.described,
    output:
        runs=TABLES / "runs.csv",
        summary=TABLES / "summary.csv",
        comparisons=TABLES / "comparisons.csv",
        claims=TABLES / "claims.csv",
        flag=touch(WORK.flag("tabled")),
    log:
        LOGS / "tables.log",
    localrule: True
    shell:
        "{OUTCLASS} step tables {WORK.arguments:q} {TABLES:q} 2>&1 | tee {log:q} >&2"
