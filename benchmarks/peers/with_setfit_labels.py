"""SetFit for several labels, as a script: ENCODER PAIRS. It imports nothing of outclass.

It learns from train.json, and writes the label numbers of each text of test.json. It does so with
its default head, a logistic regression for each label, and with one that balances the classes.
"""

import json
import sys
from pathlib import Path


def main(encoder: str, pairs: str) -> None:
    import torch
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    train, test = (json.loads(Path(f"{name}.json").read_text()) for name in ("train", "test"))
    model = SetFitModel.from_pretrained(encoder, device="cpu", multi_target_strategy="one-vs-rest")
    if torch.cpu.get_capabilities().get("avx512_bf16"):  # It then trains about three times as fast.
        network = model.model_body[0].auto_model
        network.forward = torch.autocast("cpu")(network.forward)
    settings = TrainingArguments(num_iterations=int(pairs), save_strategy="no", report_to="none")
    Trainer(model, settings, Dataset.from_dict(train)).train()
    vectors, answers = model.encode(test), {}
    for name, weights in (("default", None), ("balanced", "balanced")):
        model.model_head.set_params(estimator__class_weight=weights)
        model.fit(train["text"], train["label"], num_epochs=1)
        answers[name] = [row.nonzero()[0].tolist() for row in model.model_head.predict(vectors)]
    Path("answers.json").write_text(json.dumps(answers))


if __name__ == "__main__":
    main(*sys.argv[1:])
