"""How spread out each class is in the last layer: is the Universum the least compact?"""

from collections.abc import Iterator

import pandas as pd

from outclass.reporting.estimates import estimate
from outclass.reporting.figures import series
from outclass.reporting.figures.plot import Plot, titled_figure
from outclass.reporting.figures.style import UNIVERSUM, label_name
from outclass.reporting.stored import Part, Study, at_largest_size

MEASURES = {
    "rmssd": "Root-mean-square standard deviation (RMSSD)",
    "msd": "Mean square distance from the centroid (MSD)",
}
MOST_TAGS = 12
TARGET_COLOUR = "#56B4E9"


def compactness_bars(study: Study) -> Iterator[Plot]:
    """One figure for each baseline: its reference head, in the first of its settings."""
    for part in study.parts():
        table = part.clean("compactness")
        table = at_largest_size(table[table["head"] == study.about.reference])
        for baseline in series.split(table, ["baseline"]):
            runs = series.split(baseline, [*series.SERIES_AXES, "entity_share"])[0]
            tags = runs["label"].str.startswith("B-").any()
            if not tags or runs["label"].nunique() <= MOST_TAGS:
                yield _draw(part, runs)


def _draw(part: Part, runs: pd.DataFrame) -> Plot:
    first, universum = next(runs.itertuples()), part.about.universum
    labels = sorted(set(runs["label"]), key=lambda label: (label != universum, label))
    setting = f"{part.naming.method(first)}, {first.size} training sentences"
    figure = titled_figure(part, len(MEASURES), 1.3 + 0.28 * len(labels), setting)
    panels = figure.subplots(1, len(MEASURES), sharey=True)
    for y, label in enumerate(labels):
        rows = runs[runs["label"] == label]
        colour = UNIVERSUM.color if label == universum else TARGET_COLOUR
        for panel, measure in zip(panels, MEASURES, strict=True):
            found = estimate(part, rows, rows[measure])
            panel.barh(y, found.mean, 0.7, color=colour)
            panel.plot([found.ci_low, found.ci_high], [y, y], color="black", linewidth=1)
    for panel, name in zip(panels, MEASURES.values(), strict=True):
        panel.set_xlabel(name)
        panel.grid(visible=False, axis="y")
    panels[0].set_yticks(range(len(labels)), [label_name(label, universum) for label in labels])
    panels[0].set_ylim(len(labels) - 0.5, -0.5)
    title = f"Compactness of the classes of {part.dataset} ({setting})"
    caption = (
        f"{title}, in the last layer's representations of up to {runs['points'].max():,} test "
        "candidates a class: means with 95% intervals. A shorter bar is a more compact class."
    )
    return Plot(part, f"compactness {first.baseline}", caption, figure)
