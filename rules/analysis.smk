# Snakemake deletes a rule's outputs before its job, so the tables are made outside the report,
# where users keep files too. `page` copies them there.
from outclass.reporting.analysis.steps import COLLECTED, STEPS

ABOUT = WORK.tables / "experiment.json"
ANALYSIS_CODE = source_digest("reporting", "harness")
MAIN_TABLES = ("runs", "summary", "comparisons", "claims")
COMPUTED = [name for step in STEPS.values() for name in step.outputs]


def tables(names):
    return [WORK.tables / f"{name}.csv" for name in names]


def outputs(names):
    paths = zip(names, tables(names))
    return [report(p, category="Tables") if name in MAIN_TABLES else p for name, p in paths]


# `use rule` does not pass `localrule` on.
localrules:
    comparisons,
    robustness,
    confusion_areas,
    learning_curves,
    claims,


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


rule summaries:
    input:
        ABOUT,
        tables(STEPS["summaries"].inputs),
    output:
        outputs(STEPS["summaries"].outputs),
    params:
        code=ANALYSIS_CODE,
    log:
        WORK.logs / "summaries.log",
    localrule: True
    shell:
        "{OUTCLASS} step analyse {rule} {WORK.tables:q} 2>&1 | tee {log:q} >&2"


use rule summaries as comparisons with:
    input:
        ABOUT,
        tables(STEPS["comparisons"].inputs),
    output:
        outputs(STEPS["comparisons"].outputs),
    log:
        WORK.logs / "comparisons.log",


use rule summaries as robustness with:
    input:
        ABOUT,
        tables(STEPS["robustness"].inputs),
    output:
        outputs(STEPS["robustness"].outputs),
    log:
        WORK.logs / "robustness.log",


use rule summaries as confusion_areas with:
    input:
        ABOUT,
        tables(STEPS["confusion_areas"].inputs),
    output:
        outputs(STEPS["confusion_areas"].outputs),
    log:
        WORK.logs / "confusion_areas.log",


use rule summaries as learning_curves with:
    input:
        ABOUT,
        tables(STEPS["learning_curves"].inputs),
    output:
        outputs(STEPS["learning_curves"].outputs),
    log:
        WORK.logs / "learning_curves.log",


use rule summaries as claims with:
    input:
        ABOUT,
        tables(STEPS["claims"].inputs),
    output:
        outputs(STEPS["claims"].outputs),
    log:
        WORK.logs / "claims.log",
