"""sentence-transformers' `encode`, as a script: ENCODER INPUT DTYPE.

It imports nothing of outclass. It writes the seconds of `encode` alone, after a first call, to
encode.json.
"""

import json
import sys
import time
from pathlib import Path

from sentence_transformers import SentenceTransformer

encoder, source, dtype = sys.argv[1:]
texts = Path(source).read_text("utf-8").splitlines()
model = SentenceTransformer(encoder, device="cpu", model_kwargs={"dtype": dtype})
model.encode(texts[:8])
start = time.perf_counter()
model.encode(texts)
Path("encode.json").write_text(json.dumps({"seconds": time.perf_counter() - start}))
