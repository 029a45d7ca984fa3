"""`outclass fit` beside SetFit, on five examples of some of CLINC150's intents."""

import json
import sys
from pathlib import Path

import outclass
from benchmarks.shared import OUTCLASS, PEERS, Figures, corpus, timed, write_csv
from outclass.datasets.sampling import fixed_sample


def main(intents: int = 15, encoder: str = "sentence-transformers/all-mpnet-base-v2") -> Figures:
    clinc = corpus("clinc150-5shot")
    chosen = fixed_sample(clinc.labels, intents)
    for split in ("train", "test"):
        texts = [text for text in clinc.splits[split] if text.annotations[0].label in chosen]
        write_csv(f"{split}.csv", texts)
    used = timed(*OUTCLASS, "fit", "train.csv", "--encoder", encoder, "--out", "model")
    results = outclass.load("model").predict([" ".join(text.words) for text in texts])
    right = [r["label"] == t.annotations[0].label for r, t in zip(results, texts, strict=True)]
    yield "outclass", {"seconds": used["seconds"], "accuracy": sum(right) / len(right)}
    timed(sys.executable, PEERS / "with_setfit.py", encoder, "train.csv", "test.csv")
    yield "setfit", json.loads(Path("setfit.json").read_text())
