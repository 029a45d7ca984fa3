"""Shows the size of each corpus, and how its labels are distributed."""

from collections.abc import Iterable, Iterator

from outclass.reporting.report import Report
from outclass.reporting.text import DEMONSTRATION, points
from outclass.reporting.views import View

COUNTS = ["sentences", "tokens", "labels"]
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


def views(report: Report) -> Iterator[View]:
    misc = report.tables["entity-types"].query("label == 'MISC'")
    misc = misc.rename(columns={"share": "misc_share"})
    table = report.tables["corpora"].merge(misc, "left", on=["dataset", "split"])
    shares = [share for share in SHARES if table[share].notna().any()]
    explained = "".join(EXPLAINED.get(share, "") for share in shares)
    yield View(
        "Sizes and label shares",
        ["Corpus", "Split", *map(str.capitalize, COUNTS), *(SHARES[name] for name in shares)],
        [
            [
                report.about.title(row["dataset"]),
                row["split"],
                *(f"{row[name]:,}" for name in COUNTS),
            ]
            + [points(row[name]) for name in shares]
            for row in table.to_dict("records")
        ],
        f"Whole splits, before any sampling.{explained}{_flags(report, table['dataset'].unique())}",
        text_columns=2,
        blocks=table["dataset"],
        export="corpora",
    )
    for dataset, table in report.tables["label-distribution"].groupby("dataset", sort=False):
        splits, header = table["split"].unique(), ["Label"]
        rows = {label: [label] for label in table["label"]}
        for split in splits:
            header += [split.capitalize(), f"{split.capitalize()} (%)"]
            seen = table[table["split"] == split].set_index("label")[["count", "share"]]
            for label, count, share in seen.reindex(rows, fill_value=0).itertuples():
                rows[label] += [f"{count:,}", f"{100 * share:.2f}"]
        caption = f"Each label's count, and its share of the split.{_flags(report, [dataset])}"
        title, export = f"Labels of {report.about.title(dataset)}", f"{dataset} label-distribution"
        yield View(title, header, rows.values(), caption, folded=True, export=export)


def _flags(report: Report, datasets: Iterable[str]) -> str:
    flagged = {name for name, about in report.about.datasets.items() if about.demonstration}
    titles = (report.about.title(name) for name in datasets if name in flagged)
    return "".join(f" {title} is a {DEMONSTRATION}." for title in titles)
