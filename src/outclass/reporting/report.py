"""A report's tables in memory, as a whole and by section."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from outclass.harness.experiment.cell import AXES, CLEAN
from outclass.reporting.about import About, AboutStudy
from outclass.reporting.naming import Naming
from outclass.reporting.selection import at_largest_size, perturbed_sets, trained
from outclass.reporting.text import Row, listed
from outclass.reporting.views import Styled


@dataclass(frozen=True)
class Report:
    about: About
    tables: dict[str, pd.DataFrame]

    @property
    def corrected_within(self) -> str:
        """This is what a family of Holm's correction spans. Stored p-values keep their meaning."""
        return "study" if self.about.format == 1 else "experiment"

    @cached_property
    def sections(self) -> list["Section"]:
        """Only those that have begun count, as the others would fill the page with blanks."""
        begun = self.tables["runs"].query("status != 'missing'")[["study", "dataset"]]
        places = self.tables["summary"][["study", "dataset"]].drop_duplicates()
        places = places.merge(begun.drop_duplicates())
        return [Section(self, *place) for place in places.itertuples(index=False)]


class Section:
    """The part of a report that is about one dataset in one study."""

    def __init__(self, report: Report, study: str, dataset: str):
        self.report, self.study, self.dataset = report, study, dataset
        self.design = report.about.studies.get(study, AboutStudy())
        self.corpus = report.about.datasets[dataset]
        self.corpus_title = dataset + " (demonstration corpus)" * self.corpus.demonstration
        self.tables = {
            name: table[(table["study"] == study) & (table["dataset"] == dataset)]
            for name, table in report.tables.items()
            if {"study", "dataset"} <= set(table)
        }
        self.naming = Naming(self.tables["summary"], self.design, self.caveats)
        self.perturbed_sets = perturbed_sets(self.tables["test-sets"])
        self.folds = int(self.tables["runs"]["folds"].max())  # A fixed test set has none.

    @cached_property
    def caveats(self) -> list[str]:
        """A reader would not assume these, and so must be told wherever a score is shown."""
        cells = self.tables["summary"]
        heads = list(trained(cells)["head"].unique())
        frozen = [head for head in heads if head in self.design.frozen]
        told = ["encoder frozen" + f" for {listed(frozen)}" * (frozen != heads)] if frozen else []
        if sample := self.design.test_samples.get(self.dataset):
            split = "dev" if (cells["test_set"] == "dev").any() else "test"
            whole = self.corpus.sentences.get(split)
            told.append(f"{sample:,}{f' of {whole:,}' if whole else ''} {split} sentences")
        return told

    def clean(self, name: str) -> pd.DataFrame:
        """Give a table's rows for the clean test set."""
        return self.tables[name][self.tables[name]["test_set"].isin(CLEAN)]

    def unperturbed(self, name: str) -> pd.DataFrame:
        """Give a table's rows for the clean test set and the user's own."""
        table = self.tables[name]
        return table[~table["test_set"].isin(self.perturbed_sets["test_set"])]

    def headline(self, name: str) -> pd.DataFrame:
        """Give a table's rows for the task's official metric on the clean test set."""
        return self.official(self.clean(name))

    def official(self, table: pd.DataFrame) -> pd.DataFrame:
        return table[table["metric"] == self.corpus.metric]

    def of_best(self, name: str) -> pd.DataFrame:
        """Give the clean rows of the table's best cell at the largest size."""
        table = self.clean(name)
        cells = self.headline("summary").merge(table[AXES].drop_duplicates(), on=AXES)
        best = at_largest_size(trained(cells)).nlargest(1, "mean")
        return table.merge(best[AXES], on=AXES)

    def method(self, row: Row) -> Styled:
        """Name a row's method in a view, beside its colour."""
        return Styled(self.naming.method(row), head=row.head)

    def place(self, test_set: str) -> str:
        return self.dataset if test_set in CLEAN else f"{self.dataset}, {test_set}"
