"""The size of each corpus, and how its labels are distributed."""

from collections.abc import Iterable, Iterator

from outclass.reporting.analysis.phrases import DEMONSTRATION
from outclass.reporting.page import wording
from outclass.reporting.page.facets import Report
from outclass.reporting.page.markup import Entry, Grid, changes

COUNTS = {"sentences": "Sentences", "tokens": "Tokens", "labels": "Labels"}
SHARES = {
    "b_share": "B (%)",
    "i_share": "I (%)",
    "o_share": "O (%)",
    "universum_share": "Universum (%)",
    "span_universum_share": "Universum spans (%)",
    "misc_share": "MISC entities (%)",
}
EXPLAINED = {
    "span_universum_share": " Universum spans are those of up to four words that are no entity.",
    "misc_share": " MISC, itself an “other” class, is given as a share of all entities.",
}


def corpus_grids(report: Report) -> Iterator[Grid]:
    misc = report.tables["entity-types"].query("label == 'MISC'")
    table = report.tables["corpora"].merge(
        misc.rename(columns={"share": "misc_share"}), on=["dataset", "split"], how="left"
    )
    shares = [share for share in SHARES if table[share].notna().any()]
    explained = "".join(EXPLAINED.get(share, "") for share in shares)
    yield Grid(
        title="Sizes and label shares",
        header=["Corpus", "Split", *COUNTS.values(), *(SHARES[name] for name in shares)],
        rows=[
            [
                Entry(row["dataset"]),
                Entry(row["split"]),
                *(Entry(f"{row[name]:,}") for name in COUNTS),
                *(Entry(wording.points(row[name])) for name in shares),
            ]
            for row in table.to_dict("records")
        ],
        caption=f"Whole splits, before any sampling.{explained}"
        + _flags(report, table["dataset"].unique()),
        text_columns=2,
        breaks=changes(table["dataset"]),
        export="corpora",
    )


def distribution_grids(report: Report) -> Iterator[Grid]:
    for dataset, table in report.tables["label-distribution"].groupby("dataset", sort=False):
        splits = table["split"].unique()
        found = {(row["label"], row["split"]): row for row in table.to_dict("records")}
        rows = []
        for label in table["label"].unique():
            row = [Entry(label)]
            for split in splits:
                seen = found.get((label, split), {"count": 0, "share": 0})
                row += [Entry(f"{seen['count']:,}"), Entry(f"{100 * seen['share']:.2f}")]
            rows.append(row)
        names = map(wording.capitalised, splits)
        yield Grid(
            title=f"Labels of {dataset}",
            header=["Label", *(column for name in names for column in (name, f"{name} (%)"))],
            rows=rows,
            caption="Each label's count, and its share of the split." + _flags(report, [dataset]),
            folded=True,
            export=f"{dataset} label-distribution",
        )


def _flags(report: Report, datasets: Iterable[str]) -> str:
    flagged = {name for name, about in report.about.datasets.items() if about.demonstration}
    return "".join(f" {name} is a {DEMONSTRATION}." for name in datasets if name in flagged)
