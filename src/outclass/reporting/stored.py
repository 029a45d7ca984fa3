"""A report's stored tables, as the findings, figures and views read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from outclass.errors import InputError
from outclass.experiment.cell import CLEAN
from outclass.reporting.about import FILE_NAME, About, AboutDataset, AboutStudy, read_about
from outclass.reporting.robustness import perturbed_sets
from outclass.reporting.tables import REBUILD, SCHEMAS, read_table
from outclass.reporting.wording import Naming, trained_sizes


@dataclass(frozen=True)
class Report:
    about: About
    tables: dict[str, pd.DataFrame]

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

    def parts(self) -> Iterator["Part"]:
        for dataset, cells in self.table("summary").groupby("dataset", sort=False):
            naming = Naming.of(cells, self.about.substitutes)
            yield Part(self, dataset, self.report.about.datasets[dataset], naming)


@dataclass(frozen=True)
class Part:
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

    def published(self) -> pd.DataFrame:
        """Our headline cells that a paper also has, with its columns as `published_*`.

        The paper's figure is for the same size, or else for the whole training set.
        """
        cells, figures = self.headline("summary"), self.study.report.tables["published"]
        cells = cells[(cells["entity_share"] == "") & (not self.study.about.hidden)]
        keys = ["dataset", "baseline", "head", "variant", "test_set"]
        figures = figures[figures["measure"] == "score"].set_index(keys).add_prefix("published_")
        both = cells.join(figures, on=keys, how="inner")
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
        """Names one of this part's figures or exports, for `wording.file_stem`."""
        return " ".join([self.study.name, self.dataset, *words])


def at_largest_size(table: pd.DataFrame) -> pd.DataFrame:
    return table[table["size"].isin(trained_sizes(table)[-1:])]


def read_report(folder: Path) -> Report:
    tables = folder / "tables"
    if not tables.is_dir():
        raise InputError("not a report: it has no 'tables' folder. Name reports/NAME.", folder)
    report = Report(read_about(tables), {name: read_table(tables, name) for name in SCHEMAS})
    if unknown := sorted(set(report.tables["summary"]["dataset"]) - set(report.about.datasets)):
        raise InputError(f"dataset '{unknown[0]}' is not described. {REBUILD}", tables / FILE_NAME)
    return report
