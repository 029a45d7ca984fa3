"""`predict` with the default models, beside transformers and sentence-transformers."""

import json
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Literal

import numpy as np
from tokenizers import Tokenizer

import outclass
from benchmarks.shared import OUTCLASS, PEERS, Figures, corpus, encoder_folder, race, timed
from outclass.datasets.sampling import fixed_sample
from outclass.runtime.cores import available_cores, in_threads
from outclass.runtime.onnx_encoder import open_graph
from outclass.runtime.sentences import Sentence
from outclass.runtime.tasks import NER, TEXT

CORPORA = {"entities": "conll2003", "intents": "clinc150-5shot"}
TRAINING_SENTENCES = {"entities": 200, "intents": 750}
LAYER_OPERATIONS = 2 * 12 * 768**2  # These are a sub-word's products in one layer of BERT-base.
LAYERS_READ = 10


def apart(work: Callable[..., Any], *arguments: Any) -> Any:
    """A process of its own keeps this one's memory small, which the timed commands inherit."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def write_model(kind: str, precision: str, folder: Path) -> None:
    from outclass.methods.setup import resolve
    from outclass.training.steps import fit

    dataset = corpus(CORPORA[kind])
    task, sample = dataset.task, fixed_sample(dataset.splits["train"], TRAINING_SENTENCES[kind])
    setup = resolve(task.baseline, task.head, len(sample), training={"precision": precision})
    model = fit(setup, encoder_folder(task.encoder), dataset, sample, 0, vectors=Path("v/v")).model
    model.decoder = task.decoder
    model.save(folder)


def write_stock_tagger(folder: Path) -> None:
    """It finds no entity, which spares `pipeline` the work of joining their pieces."""
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    encoder = encoder_folder(NER.encoder)
    tagger = AutoModelForTokenClassification.from_pretrained(encoder, id2label={0: "O", 1: "B-X"})
    tagger.classifier.bias.data[0] = 100
    tagger.save_pretrained(folder)
    AutoTokenizer.from_pretrained(encoder).save_pretrained(folder)


def matrix_rate(precision: str) -> float:
    """Return the operations a second of one 448 × 768 × 3,072 product on each core at once."""
    from onnx import parser

    from outclass.encoders.graph import OPSET, GraphWriter, Quantised

    is_int8, weights = precision == "auto", np.ones((3072, 768), np.float32)
    model = parser.parse_model(
        f'<ir_version: 11, opset_import: ["": {OPSET}]> '
        f"rate ({'uint8' if is_int8 else 'float'}[448, 768] rows) => (float[448, 3072] out) {{}}"
    )
    writer = GraphWriter(model)
    if is_int8:
        product = writer.product(Quantised("rows", writer.constant(np.float32(1))), weights)
    else:
        product = writer.add("MatMul", "rows", weights.T)
    writer.add("Identity", product, output="out")
    graph, cores, seconds = open_graph(model.SerializeToString()), available_cores(), []
    inputs = [{"rows": np.ones((448, 768), np.uint8 if is_int8 else np.float32)}] * 8 * cores
    for _ in range(5):
        start = time.perf_counter()
        in_threads(partial(graph.run, None), inputs, cores)
        seconds.append(time.perf_counter() - start)
    return len(inputs) * 2 * 448 * weights.size / min(seconds)


def write_lines(name: str, sentences: Sequence[Sentence]) -> list[str]:
    lines = [" ".join(sentence.words) for sentence in sentences]
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return lines


def whole_commands(
    models: dict[str, Path], stock: Path, count: int, repeats: int, dtype: str
) -> dict[str, Any]:
    lines = write_lines("new.txt", fixed_sample(corpus("conll2003").splits["test"], count))
    ours = (*OUTCLASS, "predict", "--overwrite", "--out", "found.jsonl")
    commands = {name: (*ours, folder, "new.txt") for name, folder in models.items()}
    script = PEERS / "with_pipeline.py"
    commands["pipeline"] = (sys.executable, script, stock, "new.txt", "peer.jsonl", dtype)
    found = race(
        {n: lambda _, words=words: timed(*words) for n, words in commands.items()}, repeats
    )
    tokenizer = Tokenizer.from_file(str(encoder_folder(NER.encoder) / "tokenizer.json"))
    operations = sum(map(len, tokenizer.encode_batch(lines))) * LAYERS_READ * LAYER_OPERATIONS
    for name in models if count > 1 else ():
        found[name]["matrix_rate_billions"] = (rate := apart(matrix_rate, name)) / 1e9
        found[name]["share_of_matrix_rate"] = operations / found[name]["seconds"] / rate
    return found


def predict_seconds(folder: Path, texts: list[str]) -> dict[str, float]:
    model = outclass.load(folder)
    model.predict(texts[:8])
    start = time.perf_counter()
    model.predict(texts)
    return {"seconds": time.perf_counter() - start}


def texts_a_second(models: dict[str, Path], count: int, repeats: int, dtype: str) -> dict[str, Any]:
    texts = write_lines("new.txt", fixed_sample(corpus(CORPORA["intents"]).splits["test"], count))

    def peer(repeat: int) -> dict[str, float]:
        script = PEERS / "with_sentence_transformers.py"
        timed(sys.executable, script, encoder_folder(TEXT.encoder), "new.txt", dtype)
        return json.loads(Path("encode.json").read_text())

    sides = {
        n: lambda _, f=folder: apart(predict_seconds, f, texts) for n, folder in models.items()
    }
    found = race(sides | {"sentence-transformers": peer}, repeats)
    return {name: row | {"texts_a_second": count / row["seconds"]} for name, row in found.items()}


def main(
    only: Literal["entities", "intents"] | None = None,
    texts: int = 1000,
    repeats: int = 3,
    float32: bool = True,
    peer_dtype: Literal["float32", "bfloat16"] = "float32",
    models: Path = Path("models"),
) -> Figures:
    """`--models` names a folder, by its absolute path, that keeps the models for the next time."""
    for kind in [only] if only else CORPORA:
        precisions = ("auto", "float32") if float32 else ("auto",)
        folders = {precision: models / f"{kind}-{precision}" for precision in precisions}
        for precision, folder in folders.items():
            if not folder.exists():
                apart(write_model, kind, precision, folder)
        if kind == "intents":
            yield kind, texts_a_second(folders, texts, repeats, peer_dtype)
            continue
        if not (stock := models / "stock-tagger").exists():
            apart(write_stock_tagger, stock)
        for count in dict.fromkeys((1, texts)):
            yield (
                f"{kind}, {count} sentences",
                whole_commands(folders, stock, count, repeats, peer_dtype),
            )
