# Snakemake deletes a rule's outputs before its job, so the tables are made outside the report,
# where users keep files too. `page` copies them there.
from outclass.reporting.schemas import COLLECTED, STATISTICS

ABOUT = WORK.tables / "experiment.json"
ANALYSIS_CODE = source_digest("reporting", "harness")
MAIN_TABLES = ("runs", "summary", "comparisons", "claims")


def tables(names):
    return [WORK.tables / f"{name}.csv" for name in names]


def outputs(names):
    paths = zip(names, tables(names))
    return [report(p, category="Tables") if name in MAIN_TABLES else p for name, p in paths]


rule collect:
    input:
        WORK.manifests,
        WORK.quoted_datasets,
    output:
        ABOUT,
        outputs(COLLECTED),
        flag=touch(WORK.flag("collected")),
    params:
        code=ANALYSIS_CODE,
        # The mistakes name lines, which can move while the sentences stay the same.
        own_files=[
            path.stat().st_mtime_ns
            for dataset in WORK.plan.datasets
            for path in WORK.plan.experiment.datasets[dataset].files.values()
        ],
    log:
        WORK.logs / "collect.log",
    localrule: True
    shell:
        "{OUTCLASS} step collect {WORK_FILE:q} 2>&1 | tee {log:q} >&2"


rule analyse:
    input:
        ABOUT,
        tables(COLLECTED),
    output:
        outputs(STATISTICS),
    params:
        code=ANALYSIS_CODE,
    log:
        WORK.logs / "analyse.log",
    localrule: True
    shell:
        "{OUTCLASS} step analyse {WORK.tables:q} 2>&1 | tee {log:q} >&2"
