"""Architectures, one a file. Each turns sentences into candidates for a head."""

from outclass.baselines.base import Baseline, Blueprint
from outclass.encoders.transformer import Encoder
from outclass.runtime.sentences import Sentence
from outclass.runtime.subwords import Text

__all__ = ["Baseline", "Blueprint", "Encoder", "Sentence", "Text"]
