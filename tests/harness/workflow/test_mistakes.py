from pathlib import Path
from random import Random

import pandas as pd
from projects import LEARNS


def test_a_wrong_label_is_found_at_its_line_even_after_the_line_moves(project):
    texts = {"book": "book a table", "pay": "pay my bill", "other": "sing me songs"}
    # Long endings that differ keep the rows from being near copies, which would share a fold.
    ends = ["".join(Random(n).choices("cdfhjqvwxz", k=16)) for n in range(12)]
    rows = [f"{text} {end},{label}" for label, text in texts.items() for end in ends]
    rows.insert(5, "=pay my bill <b>,book")
    notes = Path("notes.csv")
    notes.write_text("\n".join(["text,label", *rows]))
    study = {"baselines": ["classifier"], "sizes": ["all"], "folds": 2, "training": LEARNS}
    project.write({"notes": {"train": "notes.csv"}}, **study)
    done = project.command("run", project.file)
    private = "results/quotes/trial/mistakes.csv"
    assert private in done.stdout
    shared = [*project.report.rglob("*.*"), *Path("results/records").rglob("*.*")]
    assert not [path for path in shared if b"my bill" in path.read_bytes()]
    first = (mistakes := pd.read_csv(private)).iloc[0]
    assert list(first[["file", "line", "gold", "predicted"]]) == ["notes.csv", 7, "book", "pay"]
    matrix = project.table("confusion-matrix")
    assert matrix.groupby("gold").examples.sum().to_dict() == {"book": 13, "other": 12, "pay": 12}
    assert len(mistakes) == matrix.query("gold != predicted").examples.sum()
    assert project.table("universum").support.sum() == 12

    notes.write_text(notes.read_text().replace("\n", "\n\n", 1))
    project.write({"notes": {"train": "notes.csv"}}, top={"quotes": True}, **study)
    assert project.command("run", project.file).returncode == 0
    page = (project.report / "index.html").read_text()
    assert "<td>notes.csv:8</td><td>= pay my bill &lt; b &gt;</td>" in page
