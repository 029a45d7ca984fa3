"""A tagger with a linear head, as `AutoModelForTokenClassification` opens it."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForTokenClassification, AutoTokenizer

from outclass.encoders.loading import quietly
from outclass.heads.base import Candidates, Head
from outclass.model.export.folder import write_card
from outclass.runtime.errors import InputError
from outclass.runtime.manifest import EXPORT
from outclass.runtime.sentences import Sentence
from outclass.training.model import Model
from outclass.training.onnx_form import WITHIN_OUTCLASS, onnx_objection
from outclass.training.writing import write_tensors, writing

_PROBE = ("Mia", "Berg", "left", "Oslo", "unexpectedly", ".")


@torch.no_grad()
@quietly()
def export_transformers(model: Model, folder: Path) -> None:
    if objection := _objection(model):
        raise _refusal(model, objection)
    description = {"to": "transformers", "precision": "float32"}
    with writing(folder / EXPORT, description) as draft:
        write_card(model, draft, description)
        model.baseline.encoder.splitter.tokenizer.save_pretrained(draft)
        # In training, byte-level BPE saw a space before every word.
        tokenizer = AutoTokenizer.from_pretrained(
            draft, add_prefix_space=True, trust_remote_code=False
        )
        try:
            stock = _stock_model(model)
            agrees = _agree(model, stock, tokenizer)
        except (ValueError, AttributeError, RuntimeError):
            agrees = False
        if not agrees:
            raise _refusal(model, "it has no token classifier that reads this encoder in this way.")
        tokenizer.save_pretrained(draft)
        stock.config.save_pretrained(draft)
        write_tensors(stock.state_dict(), draft / "model.safetensors", {"format": "pt"})


def _objection(model: Model) -> str | None:
    baseline, head = model.setup.baseline.name, model.setup.head.name
    if baseline == "classifier":
        return (
            "its classifiers read one summary of a text, and this one also reads a mean of words."
        )
    if baseline != "tagger":
        return f"it has no class that pools the encoder's states as the baseline {baseline} does."
    if not _is_linear(model.head):
        return f"its classifiers take the highest output of a linear layer, and {head} does not."
    if model.setup.training.freeze:
        return "the states of a frozen encoder are normalised before the head reads them."
    return None


def _refusal(model: Model, objection: str) -> InputError:
    remedy = WITHIN_OUTCLASS if onnx_objection(model) else "Use --to onnx."
    return InputError(f"transformers cannot express this model: {objection} {remedy}")


def _affine_form(head: Head) -> tuple[Tensor, Tensor]:
    """Find weights [labels, width] and biases from what a linear head does to the axes."""
    bias = head.logits(Candidates(torch.zeros(1, head.width)))[0]
    return (head.logits(Candidates(torch.eye(head.width))) - bias).T, bias


def _is_linear(head: Head) -> bool:
    """Try whether the head is linear in its rows. A trial holds for a plug-in too."""
    if not head.width:
        return False
    rows = 3 * torch.randn(256, head.width, generator=torch.Generator().manual_seed(0))
    logits, batch = torch.nn.functional.linear(rows, *_affine_form(head)), Candidates(rows)
    is_affine = torch.allclose(head.logits(batch), logits, atol=1e-3)
    return is_affine and torch.equal(head.decide(batch), logits.argmax(1))


def _stock_model(model: Model) -> Any:
    encoder, names = model.baseline.encoder.model, model.labels.names
    config = deepcopy(encoder.config)
    config.id2label, config.label2id = dict(enumerate(names)), {n: i for i, n in enumerate(names)}
    stock = AutoModelForTokenClassification.from_config(
        config, attn_implementation=None, trust_remote_code=False
    )
    stock.config.architectures = [type(stock).__name__]
    stock.base_model.load_state_dict(encoder.state_dict(), strict=False)  # It has no pooler.
    last = model.baseline.get_submodule("output.1").state_dict()
    weight, bias = _affine_form(model.head)
    folded = {"weight": weight @ last["weight"], "bias": weight @ last["bias"] + bias}
    stock.classifier.load_state_dict(folded)
    return stock.eval()


def _agree(model: Model, stock: Any, tokenizer: Any) -> bool:
    """Compare the two on a sentence that is tokenized as the model card says."""
    pieces = tokenizer(list(_PROBE), is_split_into_words=True, return_tensors="pt")
    firsts = [pieces.word_to_tokens(word).start for word in range(len(_PROBE))]
    ours = model.head.logits(model.represent([Sentence("1", _PROBE)]))
    return torch.allclose(stock(**pieces).logits[0, firsts], ours, atol=1e-3)
