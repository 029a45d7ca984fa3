"""Completes, in memory, a report of an earlier format. Its files stay as they are."""

import json
import re

from outclass.harness.experiment.cell import EXTERNAL, Setting
from outclass.reporting.analysis.about import Results
from outclass.reporting.analysis.comparisons import size_gains
from outclass.reporting.analysis.effects import with_effects
from outclass.reporting.analysis.summaries import confusion_areas, summarise_details
from outclass.reporting.tables import as_table

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?")
_WORDS = {"true": True, "false": False, "None": None}


def upgrade(results: Results) -> Results:
    """Before format 3, a report named no frozen heads and called an opposite effect smaller."""
    if results.about.format == 1:
        results = _from_format_1(results)
    runs = results.tables["runs"]
    heads = runs[runs["baseline"] != EXTERNAL].groupby("study")["head"].unique()
    studies = {
        name: study.model_copy(update={"frozen": list(heads.get(name, ()))})
        for name, study in results.about.studies.items()
        if "freeze" in study.overrides
    }
    about = results.about.model_copy(update={"studies": results.about.studies | studies})
    return Results(about, results.tables | {"claims": with_effects(results.tables["claims"])})


def _from_format_1(results: Results) -> Results:
    """Format 1 kept only the names of variants, and left some statistics to the page."""
    tables, comparisons = results.tables, results.tables["comparisons"]
    variants = {name: parse_variant(name) for name in tables["runs"]["variant"].unique()}
    unstated = (comparisons["reference_encoder"] == "") & (
        comparisons["reference_baseline"] != EXTERNAL
    )
    encoders = comparisons["reference_encoder"].mask(unstated, comparisons["encoder"])
    family_sizes = comparisons.groupby("family")["p"].transform("count")
    added = summarise_details(tables) | {
        "comparisons": comparisons.assign(reference_encoder=encoders, family_size=family_sizes),
        "confusion-counts": as_table("confusion-counts", tables["confusion-areas"]),
        "confusion-summary": confusion_areas(tables["confusion-areas"])["confusion-summary"],
        "size-gains": size_gains(tables["runs"]),
    }
    return Results(results.about.model_copy(update={"variants": variants}), tables | added)


def parse_variant(name: str) -> dict[str, Setting]:
    """The settings behind a name such as "dimension=7, tied=true"."""
    pairs = (setting.partition("=") for setting in re.split(r", (?=\w+=)", name) if setting)
    return {
        key: json.loads(text) if _NUMBER.fullmatch(text) else _WORDS.get(text, text)
        for key, _, text in pairs
    }
