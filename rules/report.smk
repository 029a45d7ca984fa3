# Snakemake deletes a rule's outputs before its job, and users keep files of their own in
# reports/NAME. So no rule has an output there, and `page` copies the tables there itself.


rule collect:
    input:
        manifests=SCHEDULE.manifests,
        datasets=ancient(SCHEDULE.quoted_datasets),
        changes=rerun_if(not SCHEDULE.is_reported),
    output:
        f"results/experiments/{NAME}/tables/experiment.json",
        tables(COLLECTED),
    log:
        f"results/logs/{NAME}/collect.log",
    localrule: True
    shell:
        "outclass step collect 2>&1 | tee {log:q} >&2"


rule analyse:
    input:
        rules.collect.output,
    output:
        tables(STATISTICS),
    log:
        f"results/logs/{NAME}/analyse.log",
    params:
        tables=subpath(output[0], parent=True),
    localrule: True
    shell:
        "outclass step analyse {params.tables:q} 2>&1 | tee {log:q} >&2"


# The outputs are copies of the page and its figures, because `snakemake --report` shows only outputs.
rule page:
    input:
        rules.collect.output,
        rules.analyse.output,
    output:
        page=report(f"results/experiments/{NAME}/report/index.html", category="Page"),
        figures=report(
            directory(f"results/experiments/{NAME}/report/figures"),
            patterns=["{figure}.png"],
            category="Figures",
        ),
    log:
        f"results/logs/{NAME}/page.log",
    params:
        tables=subpath(input[0], parent=True),
        report=f"reports/{NAME}",
        copies=subpath(output.page, parent=True),
    localrule: True
    shell:
        "outclass step page {params.tables:q} {params.report:q} {params.copies:q} 2>&1 | tee {log:q} >&2"


# A failed run stops nothing else. It fails the workflow here, once the page shows it.
rule check:
    input:
        f"results/experiments/{NAME}/report/index.html",
    output:
        f"results/experiments/{NAME}/complete.json",
    log:
        f"results/logs/{NAME}/check.log",
    retries: 0
    localrule: True
    shell:
        "outclass step check 2>&1 | tee {log:q} >&2"
