"""SetFit for several labels, as a script: ENCODER PAIRS. It imports nothing of outclass.

It learns from train.json with a balanced logistic regression for each label, which suits rare
labels better than its default. It writes the label numbers of each text of test.json.
"""

import json
import sys
from pathlib import Path


def main(encoder: str, pairs: str) -> None:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    train, test = (json.loads(Path(f"{name}.json").read_text()) for name in ("train", "test"))
    head = {"multi_target_strategy": "one-vs-rest", "head_params": {"class_weight": "balanced"}}
    model = SetFitModel.from_pretrained(encoder, device="cpu", **head)
    settings = TrainingArguments(num_iterations=int(pairs), save_strategy="no", report_to="none")
    Trainer(model, settings, Dataset.from_dict(train)).train()
    answers = [row.nonzero()[0].tolist() for row in model.predict(test, as_numpy=True)]
    Path("answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
