"""Another tool for a study: logistic regression, trained on outclass's samples.

    python sklearn_tool.py SAMPLES PREDICTIONS

SAMPLES is the folder that `outclass samples` wrote. For each sample this writes its test file
again into the folder PREDICTIONS, with its own answers. It handles entities, relations and texts.
"""

import csv
import json
import sys
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer


def word_features(words):
    """Describe each word by itself and its two neighbours."""
    padded = ["<s>", *words, "</s>"]
    return [
        {
            f"{place} {name}": value
            for place, word in enumerate(padded[start : start + 3])
            for name, value in [
                ("word", word.lower()),
                ("end", word[-3:]),
                ("title", word.istitle()),
            ]
        }
        for start in range(len(words))
    ]


def tag_entities(train, test):
    model = make_pipeline(DictVectorizer(), LogisticRegression(C=10, max_iter=1000))
    model.fit(
        [features for row in train for features in word_features(row["tokens"])],
        [tag[2:] for row in train for tag in row["ner_tags"]],
    )
    for row in test:
        kinds = ["", *model.predict(word_features(row["tokens"]))]
        row["ner_tags"] = [
            ("I-" if kind == kinds[before] else "B-") + kind if kind else "O"
            for before, kind in enumerate(kinds[1:])
        ]


def label_texts(train, test, key):
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=10))
    model.fit([row["text"] for row in train], [row[key] for row in train])
    for row, label in zip(test, model.predict([row["text"] for row in test]), strict=True):
        row[key] = label


def give_several_labels(train, test):
    labels = MultiLabelBinarizer()
    classifiers = OneVsRestClassifier(LogisticRegression(C=10, class_weight="balanced"))
    model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2)), classifiers)
    model.fit([row["text"] for row in train], labels.fit_transform(row["labels"] for row in train))
    answers = labels.inverse_transform(model.predict([row["text"] for row in test]))
    for row, answer in zip(test, answers, strict=True):
        row["labels"] = answer


def read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


samples, predictions = map(Path, sys.argv[1:])
predictions.mkdir(exist_ok=True)
with (samples / "index.csv").open(encoding="utf-8") as index:
    for sample in csv.DictReader(index):
        train, test = read(samples / sample["train"]), read(samples / sample["test"])
        if sample["task"] == "ner":
            tag_entities(train, test)
        elif sample["task"] == "multi-label":
            give_several_labels(train, test)
        else:
            label_texts(train, test, {"text": "label", "relation": "relation"}[sample["task"]])
        lines = "".join(json.dumps(row) + "\n" for row in test)
        (predictions / f"{sample['name']}.jsonl").write_text(lines)
