"""SetFit with its paper's 20 pairs an example, as a script: ENCODER TRAIN.csv TEST.csv.

It imports nothing of outclass. It saves its model, and writes its seconds and accuracy to
setfit.json. The seconds end with the saving, as those of `outclass fit` do.
"""

import csv
import json
import sys
import time
from pathlib import Path

START = time.perf_counter()


def columns(path: str) -> dict[str, list[str]]:
    with Path(path).open(encoding="utf-8", newline="") as stream:
        rows = list(csv.DictReader(stream))
    return {name: [row[name] for row in rows] for name in ("text", "label")}


def main(encoder: str, train: str, test: str) -> None:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    model = SetFitModel.from_pretrained(encoder, device="cpu")
    settings = TrainingArguments(num_iterations=20, save_strategy="no", report_to="none")
    Trainer(model, settings, Dataset.from_dict(columns(train))).train()
    model.save_pretrained("setfit-model")
    seconds, tested = time.perf_counter() - START, columns(test)
    right = [a == b for a, b in zip(model.predict(tested["text"]), tested["label"], strict=True)]
    figures = {"seconds": seconds, "accuracy": float(sum(right) / len(right))}
    Path("setfit.json").write_text(json.dumps(figures))


if __name__ == "__main__":
    main(*sys.argv[1:])
