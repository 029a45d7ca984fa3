"""A report's stored tables, as the findings, figures and views read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from outclass.harness.experiment.cell import AXES, CLEAN, axes_without
from outclass.reporting.analysis.about import (
    FILE_NAME,
    AboutDataset,
    AboutStudy,
    Results,
    read_results,
)
from outclass.reporting.analysis.phrases import listed, size_order
from outclass.reporting.page.rows import RejectionRow
from outclass.reporting.page.wording import Naming, trained, trained_sizes
from outclass.reporting.tables import REBUILD, perturbed_sets
from outclass.runtime.errors import InputError

CURVE = axes_without("study", "dataset", "size")
"""Within a facet, these axes make one learning curve."""
STRATUM = ["entity_share", "recipe"]
"""Methods are ranked only among those that share these axes and the size."""


@dataclass(frozen=True)
class Report(Results):
    @property
    def corrected_within(self) -> str:
        """What a family of Holm's correction spans. Stored p-values keep their meaning."""
        return "study" if self.about.format == 1 else "experiment"

    def studies(self) -> list["Study"]:
        names = dict.fromkeys([*self.about.studies, *self.tables["summary"]["study"]])
        return [Study(self, name) for name in names]


@dataclass(frozen=True)
class Study:
    report: Report
    name: str

    @property
    def about(self) -> AboutStudy:
        return self.report.about.studies.get(self.name, AboutStudy())

    def table(self, name: str) -> pd.DataFrame:
        table = self.report.tables[name]
        return table[table["study"] == self.name]

    def facets(self) -> Iterator["Facet"]:
        """Those that have begun. A long experiment's others would fill the page with blanks."""
        begun = set(self.table("runs").query("status != 'missing'")["dataset"])
        for dataset, cells in self.table("summary").groupby("dataset", sort=False):
            if dataset in begun:
                about = self.report.about.datasets[dataset]
                naming = Naming.of(cells, self.about.substitutes, self._setting(dataset, cells))
                yield Facet(self, dataset, about, naming)

    def _setting(self, dataset: str, cells: pd.DataFrame) -> list[str]:
        """What a reader would not assume, and so must be told wherever a score is shown."""
        heads = list(trained(cells)["head"].unique())
        frozen = [head for head in heads if head in self.about.frozen]
        told = ["encoder frozen" + f" for {listed(frozen)}" * (frozen != heads)] if frozen else []
        if sample := self.about.test_samples.get(dataset):
            split = "dev" if (cells["test_set"] == "dev").any() else "test"
            whole = self.report.about.datasets[dataset].sentences.get(split)
            of_whole = f" of {whole:,}" if whole else ""
            told.append(f"{sample:,}{of_whole} {split} sentences")
        return told


@dataclass(frozen=True)
class Facet:
    """One dataset's share of a study."""

    study: Study
    dataset: str
    about: AboutDataset
    naming: Naming

    def table(self, name: str) -> pd.DataFrame:
        table = self.study.table(name)
        return table[table["dataset"] == self.dataset]

    @property
    def folds(self) -> int:
        """The k of k-fold cross-validation, or 0 with a fixed test set."""
        return int(self.table("runs")["folds"].to_numpy().max(initial=0))

    def clean(self, name: str) -> pd.DataFrame:
        """The rows for the clean test set."""
        table = self.table(name)
        return table[table["test_set"].isin(CLEAN)]

    def headline(self, name: str) -> pd.DataFrame:
        """The rows for the task's official metric on the clean test set."""
        table = self.clean(name)
        return table[table["metric"] == self.about.metric]

    def of_best(self, name: str) -> pd.DataFrame:
        """The clean rows of one cell: of those that the table has, the best at the largest size."""
        table = self.clean(name)
        cells = self.headline("summary").merge(table[AXES].drop_duplicates(), on=AXES)
        best = at_largest_size(trained(cells)).nlargest(1, "mean")
        return table.merge(best[AXES], on=AXES)

    def published(self) -> pd.DataFrame:
        """Our headline cells that a paper also has, with its columns as `published_*`.

        The paper's figure is for the same size, or else for the whole training set.
        """
        cells, figures = self.headline("summary"), self.study.report.tables["published"]
        cells = cells[(cells["entity_share"] == "") & (not self.study.about.hidden)]
        keys = ["dataset", "baseline", "head", "variant", "test_set"]
        figures = figures[figures["measure"] == "score"].set_index(keys).add_prefix("published_")
        both = cells.join(figures, on=keys)  # an inner join without rows would lose our index
        return both[(both["published_size"] == both["size"]) | (both["published_size"] == "all")]

    def perturbed_sets(self) -> pd.DataFrame:
        return perturbed_sets(self.table("test-sets"))

    def unperturbed(self, name: str) -> pd.DataFrame:
        """The rows for the clean test set and the user's own."""
        table = self.table(name)
        return table[~table["test_set"].isin(self.perturbed_sets()["test_set"])]

    def robustness(self) -> pd.DataFrame:
        """The perturbed cells of the task's official metric."""
        table = self.table("robustness")
        return table[table["metric"] == self.about.metric]

    def file_name(self, *words: str) -> str:
        """Names one of this facet's figures or exports, for `wording.file_stem`."""
        return " ".join([self.study.name, self.dataset, *words])


def at_largest_size(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["size"].isin(trained_sizes(table)[-1:])]


def by_size(table: pd.DataFrame) -> pd.DataFrame:
    return table.sort_values("size", key=lambda sizes: sizes.map(size_order), kind="stable")


def rejections(table: pd.DataFrame) -> list[tuple[RejectionRow, RejectionRow]]:
    """From rows of `rejection-summary`, each cell's unseen examples and its known targets."""
    unseen, known = (by_size(table[table["measure"] == kind]) for kind in ("unseen", "known"))
    return list(zip(unseen.itertuples(), known.itertuples(), strict=True))


def read_report(folder: Path) -> Report:
    tables = folder / "tables"
    if not tables.is_dir():
        raise InputError("not a report: it has no 'tables' folder. Name reports/NAME.", folder)
    results = read_results(tables)
    if results.about.format < 3:
        from outclass.reporting.analysis.migration import (
            upgrade,  # no later report needs any statistics
        )

        results = upgrade(results)
    report = Report(results.about, results.tables)
    if unknown := sorted(set(report.tables["summary"]["dataset"]) - set(report.about.datasets)):
        raise InputError(f"dataset '{unknown[0]}' is not described. {REBUILD}", tables / FILE_NAME)
    return report
