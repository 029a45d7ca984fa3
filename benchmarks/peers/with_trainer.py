"""Token classification with the Trainer of transformers, as its tutorials write it."""

import time
from collections.abc import Sequence
from typing import Any

import torch
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    logging,
)

logging.set_verbosity_error()
logging.disable_progress_bar()
IGNORED = -100


def train(
    encoder: str, sample: Sequence[Any], threads: int, by_length: bool, **settings: Any
) -> tuple[float, int]:
    """Return the seconds and the updates of one epoch, from when the weights have been read."""
    torch.set_num_threads(threads)
    names = sorted({tag for record in sample for tag in record["tags"]} | {"O", "B-PER"})
    tokenizer = AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
    model = AutoModelForTokenClassification.from_pretrained(
        encoder, num_labels=len(names), dtype=torch.float32
    ).to("cuda" if (has_gpu := torch.cuda.is_available()) else "cpu")
    start, rows = time.perf_counter(), []
    words = [list(record["tokens"]) for record in sample]
    pieces = tokenizer(words, is_split_into_words=True, truncation=True)
    for number, record in enumerate(sample):
        owners = pieces.word_ids(number)
        labels = [
            IGNORED if word in (None, before) else names.index(record["tags"][word])
            for before, word in zip([None, *owners], owners, strict=False)
        ]
        rows.append({name: pieces[name][number] for name in pieces} | {"labels": labels})
    if by_length:  # The Trainer's own grouping needs eight batches to begin.
        rows.sort(key=lambda row: len(row["labels"]))
        settings["train_sampling_strategy"] = "sequential"
    quiet = {"save_strategy": "no", "disable_tqdm": True, "report_to": "none"}
    arguments = TrainingArguments(".", use_cpu=not has_gpu, num_train_epochs=1, **quiet, **settings)
    trainer = Trainer(model, arguments, DataCollatorForTokenClassification(tokenizer), rows)
    trainer.remove_callback(PrinterCallback)
    updates = trainer.train().global_step
    return time.perf_counter() - start, updates
