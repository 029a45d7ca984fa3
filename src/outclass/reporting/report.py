"""Holds a report's tables in memory, as a whole and by section."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from outclass.harness.experiment.cell import AXES, CLEAN, METHOD_AXES
from outclass.reporting.about import About, AboutStudy
from outclass.reporting.looks import HEADS, Look, distinct_looks
from outclass.reporting.naming import Naming
from outclass.reporting.selection import at_largest_size, perturbed_sets, trained
from outclass.reporting.text import SHOTS, Row, between, joined, listed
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
    def missing(self) -> pd.DataFrame:
        """Give the rows of the runs that have yet to be made."""
        return self.tables["runs"].query("status == 'missing'")

    def official(self, name: str) -> pd.DataFrame:
        """Give a table's rows for each dataset's official metric."""
        metrics = {dataset: about.metric for dataset, about in self.about.datasets.items()}
        table = self.tables[name]
        return table[table["metric"] == table["dataset"].map(metrics)]

    @cached_property
    def sections(self) -> list["Section"]:
        """Only those that have begun count, as the others would fill the page with blanks."""
        begun = self.tables["runs"].query("status != 'missing'")[["study", "dataset"]]
        places = self.tables["summary"][["study", "dataset"]].drop_duplicates()
        places = places.merge(begun.drop_duplicates())
        return [Section(self, *place) for place in places.itertuples(index=False)]

    @cached_property
    def head_looks(self) -> dict[str, Look]:
        heads = {head: HEADS.get(head) for head in self.tables["summary"]["head"].unique()}
        return distinct_looks(heads, self.about.appearance.colours)

    def looks(
        self, cells: Mapping["Section", pd.DataFrame], omit: Collection[str] = ()
    ) -> dict[str, Look]:
        """Give the methods of one figure their looks, by name. A head's first has the head's."""
        usual, chosen, colours = {}, {}, self.about.appearance.colours
        for section, table in cells.items():
            for row in table.drop_duplicates([*METHOD_AXES, "entity_share"]).itertuples():
                usual[name := section.naming.method(row, omit)] = self.head_looks[row.head]
                if colour := colours.get(section.naming.default(row)):
                    chosen[name] = colour
        return distinct_looks(usual, chosen)


class Section:
    """A section is the part of a report that is about one dataset in one study."""

    def __init__(self, report: Report, study: str, dataset: str):
        self.report, self.study, self.dataset = report, study, dataset
        self.design = report.about.studies.get(study, AboutStudy())
        self.corpus = report.about.datasets[dataset]
        self.tables = {
            name: table[(table["study"] == study) & (table["dataset"] == dataset)]
            if len(table)
            else table
            for name, table in report.tables.items()
            if {"study", "dataset"} <= set(table)
        }
        self.naming = Naming(self.tables["summary"], report.about)
        self.name, self.study_name = self.naming.title(dataset), self.naming.title(study)
        self.corpus_title = self.name + " (demonstration corpus)" * self.corpus.demonstration
        self.is_scored_on_dev = "dev" in set(self.tables["summary"]["test_set"])
        has_shots = self.tables["summary"]["size"].str.endswith(SHOTS).any()
        self.size_heading = "Shots" if has_shots else "Sentences"
        self.perturbed_sets = perturbed_sets(self.tables["test-sets"])
        self.folds = int(self.tables["runs"]["folds"].max())  # A fixed test set has none.

    @cached_property
    def caveats(self) -> list[str]:
        """A reader would not assume these, and so must be told wherever a score is shown."""
        heads = trained(self.tables["summary"])["head"].unique()
        told = []
        if frozen := [self.naming.title(head) for head in heads if head in self.design.frozen]:
            told.append("encoder frozen" + f" for {listed(frozen)}" * (len(frozen) < len(heads)))
        if sample := self.design.test_samples.get(self.dataset):
            split = "dev" if self.is_scored_on_dev else "test"
            whole = self.corpus.sentences.get(split)
            told.append(f"{sample:,}{f' of {whole:,}' if whole else ''} {split} sentences")
        if unlabelled := self.value_of("unlabelled"):
            told.append(f"unlabelled sentences {unlabelled}")
        if self.tuning_effort:
            told.append(f"tuned by {self.tuning_effort}")
        return told

    @cached_property
    def tuning_effort(self) -> str:
        if (tuning := self.tables["tuning"]).empty:
            return ""
        trials = between(tuning["trials"], "trial")
        return f"{trials} on {between(tuning['dev_sentences'], 'dev sentence')}"

    def value_of(self, setting: str) -> str:
        """Give a setting's resolved value, with the heads that have it unless they all do."""
        table, heads = trained(self.tables["settings"]), defaultdict(list)
        columns = [column for column in table if column.endswith(f".{setting}")]
        for head, cells in table.groupby("head", sort=False):
            values = "; ".join(cells[columns].to_numpy().flat).split("; ")
            heads[" or ".join(filter(None, dict.fromkeys(values)))].append(self.naming.title(head))
        if len(heads) == 1:
            return next(iter(heads))
        return " / ".join(f"{value} for {listed(names)}" for value, names in heads.items() if value)

    def substitutes(self, cells: pd.DataFrame) -> list[str]:
        parts, title = self.design.substitutes, self.naming.title
        return [f"in {title(b)}, {parts[b]}" for b in cells["baseline"].unique() if b in parts]

    def facts(self, cells: pd.DataFrame) -> list[str]:
        """Give what holds for these cells, beyond what their methods' names say."""
        return [*self.naming.shared, *self.caveats, *(f"({s})" for s in self.substitutes(cells))]

    def setting(self, cells: pd.DataFrame | None = None) -> str:
        facts = self.facts(self.tables["summary"] if cells is None else cells)
        return joined(*facts).replace(", (", " (")

    def looks(self, cells: pd.DataFrame, omit: Collection[str] = ()) -> dict[str, Look]:
        return self.report.looks({self: cells}, omit)

    @cached_property
    def all_looks(self) -> dict[str, Look]:
        """These are keyed by `Naming.rival`."""
        return self.looks(self.tables["summary"], omit=["entity_share"])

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
        look = self.all_looks.get(self.naming.rival(row))
        return Styled(self.naming.method(row), colour=look.color if look else "")

    def place(self, test_set: str) -> str:
        return self.name if test_set in CLEAN else f"{self.name}, {test_set}"
