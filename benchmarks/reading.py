"""Time and peak memory of reading CoNLL-2003, once and ten times over.

Run as `OUTCLASS_DATA=FOLDER python benchmarks/reading.py`, where FOLDER holds `conll2003`.
"""

import argparse
import os
import sys
import time
import tracemalloc
from pathlib import Path
from tempfile import TemporaryDirectory

from outclass.datasets.catalogue import find_corpus
from outclass.formats import read_file

COPIES = (1, 10)


def measure(path: Path) -> tuple[int, float, float]:
    """Sentences, processor seconds and peak megabytes. Tracing is slow, so it has its own pass."""
    start = time.process_time()
    sentences = len(read_file(path).sentences)
    seconds = time.process_time() - start
    tracemalloc.start()
    read_file(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return sentences, seconds, peak / 1e6


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    if not (data := os.environ.get("OUTCLASS_DATA")):
        sys.exit("Set OUTCLASS_DATA to a folder that holds conll2003.")
    names = (Path(file.path).name for file in find_corpus("conll2003").files.values())
    corpus = b"".join(Path(data, "conll2003", name).read_bytes() + b"\n" for name in names)
    results = []
    for copies in COPIES:
        with TemporaryDirectory() as folder:
            path = Path(folder, "corpus.txt")
            path.write_bytes(corpus * copies)
            sentences, seconds, memory = measure(path)
        print(f"{copies:>2} x  {sentences:>7,} sentences  {seconds:5.1f} s  {memory:4.0f} MB")
        results.append((seconds, memory))
    (seconds, memory), (more_seconds, more_memory) = results
    print(f"ratios: time {more_seconds / seconds:.1f}, memory {more_memory / memory:.1f}")


if __name__ == "__main__":
    main()
