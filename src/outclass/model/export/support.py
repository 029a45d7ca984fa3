"""Which models have an ONNX form. This needs no ONNX, so that other refusals can offer one."""

from outclass.heads.full_batch import FullBatch
from outclass.methods.registry import baseline_spec
from outclass.runtime.exported import FULL_BATCH
from outclass.runtime.onnx_encoder import POOLINGS
from outclass.training.model import Model

WITHIN_OUTCLASS = "`outclass predict` and `outclass.load` run it as it is."
_MOST_BYTES = 2e9  # of one ONNX file


def onnx_objection(model: Model) -> str | None:
    baseline, head = model.setup.baseline.name, model.setup.head.name
    encoder = model.baseline.encoder
    if baseline not in POOLINGS:
        others = [name for name in POOLINGS if baseline_spec(name).suits(model.task)]
        return (
            f"the baseline {baseline} builds its candidates in torch code of its own. "
            f"To export a model, fit one with --baseline {' or '.join(others)}."
        )
    if isinstance(model.head, FullBatch) and head not in FULL_BATCH:
        return f"the head {head} answers with Python code of its own."
    if not encoder.splitter.tokenizer.is_fast:
        return "the tokenizers library cannot run its tokenizer. Fit one with another --encoder."
    if sum(weights.nbytes for weights in encoder.parameters()) > _MOST_BYTES:
        return "its encoder is over the 2 GB that an ONNX file holds. Fit a smaller --encoder."
    return None
