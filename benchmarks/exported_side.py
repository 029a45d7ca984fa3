"""What the export benchmark asks of a worker that has an ONNX export."""

import time

import outclass
from outclass.runtime.cores import limit_threads

use_threads = limit_threads


def time_prediction(folder: str, texts: list[str]) -> float:
    model, start = outclass.load(folder), time.perf_counter()
    model.predict(texts)
    return time.perf_counter() - start
