"""sentence-transformers' `encode`, as a script: ENCODER INPUT.

It imports nothing of outclass. It writes the seconds of `encode` alone, after a first call, to
encode.json.
"""

import json
import sys
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer

encoder, source = sys.argv[1:]
texts, model = (
    Path(source).read_text("utf-8").splitlines(),
    SentenceTransformer(encoder, device="cpu"),
)
model.encode(texts[:8])
start = time.perf_counter()
model.encode(texts)
Path("encode.json").write_text(json.dumps({"seconds": time.perf_counter() - start}))
