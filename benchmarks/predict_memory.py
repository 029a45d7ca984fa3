"""How `predict` grows with its input. The encoder is a toy, so that it hides no growth."""

import sys
import textwrap
from pathlib import Path

from benchmarks.shared import OUTCLASS, Figures, corpus, timed, write_conll

TOY = "from outclass.encoders.toy import *; write_toy_encoder(Path('toy'))"


def main(lines: int = 200_000) -> Figures:
    write_conll("notes.conll", sentences := corpus("sample-ner").splits["dev"])
    timed(sys.executable, "-c", TOY)
    timed(*OUTCLASS, "fit", "notes.conll", "--encoder", "./toy", "--head", "softmax", "--out", "m")
    # Each text has a word that no other has, so that a cache of words or texts would grow.
    texts = [f"{n} {' '.join(sentences[n % len(sentences)].words)}" for n in range(lines)]
    words = " ".join(texts[: lines // 10]).split()[: lines // 2]
    inputs = {f"{count} lines": "\n".join(texts[:count]) for count in (lines // 10, lines)}
    inputs[f"a document of {len(words)} words"] = textwrap.fill(" ".join(words))
    for title, text in inputs.items():
        Path("new.txt").write_text(text, "utf-8")
        yield title, timed(*OUTCLASS, "predict", "m", "new.txt", "--out", "out.jsonl", "--cores", 1)
