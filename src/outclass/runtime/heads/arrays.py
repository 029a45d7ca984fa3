"""Holds the array helpers that the heads' answers share."""

from collections.abc import Callable

import numpy as np

Answer = tuple[np.ndarray, np.ndarray]  # scores [n, labels] and decisions [n]
ArrayByName = Callable[[str], np.ndarray]  # a fitted head's arrays, by name


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True).clip(1e-9)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.exp(logits - logits.max(1, keepdims=True))
    return powers / powers.sum(1, keepdims=True)


def sentence_lengths(where: np.ndarray | None, rows: int) -> np.ndarray:
    """Count each sentence's rows. Without `where`, they are all of one."""
    return np.array([rows]) if where is None else np.unique(where[:, 0], return_counts=True)[1]
