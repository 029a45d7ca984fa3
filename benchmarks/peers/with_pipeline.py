"""transformers' `pipeline` at its best, as a script: TAGGER INPUT OUTPUT DTYPE.

It imports nothing of outclass. It reads the lines in order of length and in batches.
"""

import json
import sys
from pathlib import Path

from transformers import pipeline

tagger, source, out, dtype = sys.argv[1:]
lines = Path(source).read_text("utf-8").splitlines()
find = pipeline(
    "token-classification", tagger, aggregation_strategy="simple", device="cpu", dtype=dtype
)
lengths = list(map(len, find.tokenizer(lines)["input_ids"]))
order = sorted(range(len(lines)), key=lengths.__getitem__)
found = dict(zip(order, find([lines[number] for number in order], batch_size=32), strict=True))
results = (json.dumps(found[number], default=float) + "\n" for number in range(len(lines)))
Path(out).write_text("".join(results), "utf-8")
