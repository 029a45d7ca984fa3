"""An LSTM over sequences that are laid end to end."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from outclass.encoders.packed import positions_in


def run_lstm(lstm: nn.LSTM, rows: Tensor, lengths: list[int]) -> Tensor:
    """[words, inputs] to [words, outputs]. No sequence sees another's words, or any padding."""
    steps = positions_in(lengths)
    # A packed sequence lists step after step, and within a step the longest sequence first.
    order = torch.from_numpy(np.lexsort((-np.repeat(lengths, lengths), steps))).to(rows.device)
    with torch.autocast(rows.device.type, enabled=False):
        packed = PackedSequence(rows.float()[order], torch.from_numpy(np.bincount(steps)))
        return lstm(packed)[0].data[order.argsort()]
