"""Token classification with the Hugging Face Trainer, as its tutorials write it.

It imports nothing of outclass. As a script it makes one run of the grid from a JSON file of
`run`'s arguments, and writes the F1 beside that file.
"""

import json
import sys
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import torch
from transformers import (
    AutoModelForTokenClassification,
    AutoTokenizer,
    DataCollatorForTokenClassification,
    PrinterCallback,
    Trainer,
    TrainingArguments,
    set_seed,
)
from transformers.utils import logging

logging.set_verbosity_error()
logging.disable_progress_bar()

Tagged = Sequence[tuple[Sequence[str], Sequence[str]]]  # each sentence's words and tags
IGNORED = -100
SORTED_BATCH = 32


class Tagger:
    """With `best`, every batch holds sentences of neighbouring lengths."""

    def __init__(self, encoder: str, tags: list[str], best: bool = False, seed: int = 0):
        set_seed(seed)
        self.tags, self.best, self.seed = tags, best, seed
        self.tokenizer = _tokenizer(encoder)
        self.model = AutoModelForTokenClassification.from_pretrained(
            encoder, num_labels=len(tags), dtype=torch.float32
        )

    def train(self, sample: Tagged, batch_size: int, epochs: int, lr: float) -> int:
        """Returns the number of updates."""
        trainer = self._trainer(
            self._encode(sample),
            per_device_train_batch_size=batch_size,
            num_train_epochs=epochs,
            learning_rate=lr,
            # The Trainer's own grouping needs eight batches to begin, so the sample is sorted.
            train_sampling_strategy="sequential" if self.best else "random",
        )
        return trainer.train().global_step

    def predict(self, sentences: Tagged) -> tuple[list[list[str]], list[list[str]]]:
        """Gold and predicted tags."""
        settings = {"per_device_eval_batch_size": SORTED_BATCH} if self.best else {}
        logits, labels, _ = self._trainer(None, **settings).predict(self._encode(sentences))
        gold, predicted = (
            [
                [self.tags[index] for index in row[first]]
                for row, first in zip(indices, labels != IGNORED, strict=True)
            ]
            for indices in (labels, logits.argmax(-1))
        )
        return gold, predicted

    def _encode(self, sentences: Tagged) -> list[dict[str, Any]]:
        words = [list(words) for words, _ in sentences]
        pieces = self.tokenizer(words, is_split_into_words=True, truncation=True)
        rows = []
        for number, (_, tags) in enumerate(sentences):
            owners = pieces.word_ids(number)
            labels = [
                IGNORED if word in (None, before) else self.tags.index(tags[word])
                for before, word in zip([None, *owners], owners, strict=False)
            ]
            rows.append({name: pieces[name][number] for name in pieces} | {"labels": labels})
        return sorted(rows, key=lambda row: len(row["labels"])) if self.best else rows

    def _trainer(self, rows: list[dict[str, Any]] | None, **settings: Any) -> Trainer:
        arguments = TrainingArguments(
            gettempdir(),
            seed=self.seed,
            use_cpu=True,
            save_strategy="no",
            disable_tqdm=True,
            report_to="none",
            **settings,
        )
        collator = DataCollatorForTokenClassification(self.tokenizer)
        trainer = Trainer(self.model, arguments, collator, rows)
        trainer.remove_callback(PrinterCallback)
        return trainer


@cache
def _tokenizer(encoder: str) -> Any:
    return AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)


def use_threads(count: int) -> None:
    torch.set_num_threads(count)


def time_training(
    encoder: str, tags: list[str], best: bool, sample: Tagged, batch_size: int, lr: float
) -> tuple[float, int]:
    """Seconds and updates of one epoch."""
    tagger, start = Tagger(encoder, tags, best), time.perf_counter()
    updates = tagger.train(sample, batch_size, 1, lr)
    return time.perf_counter() - start, updates


def time_prediction(encoder: str, tags: list[str], best: bool, sentences: Tagged) -> float:
    tagger, start = Tagger(encoder, tags, best), time.perf_counter()
    tagger.predict(sentences)
    return time.perf_counter() - start


def run(
    encoder: str,
    tags: list[str],
    sample: Tagged,
    test: Tagged,
    seed: int,
    threads: int,
    schedule: dict[str, Any],
) -> float:
    from seqeval.metrics import f1_score

    use_threads(threads)
    tagger = Tagger(encoder, tags, seed=seed)
    tagger.train(sample, **schedule)
    return float(f1_score(*tagger.predict(test), zero_division=0))


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.with_suffix(".f1").write_text(str(run(**json.loads(file.read_text()))))
