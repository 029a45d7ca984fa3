# Snakemake deletes a rule's outputs before its job, so none may lie in the report, where users keep
# files too. Flags stand for the report's files.
from uuid import uuid4

from outclass.experiment.caveats import score_warnings
from outclass.reporting.ownership import is_missing

TABLES = WORK.report / "tables"


def if_missing(*scope):
    """One more output, which no job has made yet, if the report has lost a file in `scope`."""
    return [touch(WORK.flag(f"restored-{uuid4().hex}"))] if is_missing(WORK.report, scope) else []


rule tables:
    input:
        [WORK.manifest(name) for name in WORK.bundle_names],
        WORK.described,
    output:
        if_missing("tables/*.csv", "tables/*.json"),
        flag=touch(WORK.flag("tabled")),
    params:
        # Mending a file can end a warning and leave every run as it was.
        warnings=lambda wildcards: score_warnings(WORK.plan),
    log:
        LOGS / "tables.log",
    localrule: True
    shell:
        "{OUTCLASS} step tables {WORK.arguments:q} {TABLES:q} 2>&1 | tee {log:q} >&2"
