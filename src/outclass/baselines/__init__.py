"""Architectures, one a file. Each turns sentences into candidates for a head."""

from outclass.baselines.base import Baseline, Blueprint
from outclass.data.records import Sentence
from outclass.encoders.pieces import Text
from outclass.encoders.transformer import Encoder

__all__ = ["Baseline", "Blueprint", "Encoder", "Sentence", "Text"]
