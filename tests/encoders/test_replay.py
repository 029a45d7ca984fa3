"""With OUTCLASS_TEST_GPU set, these use a GPU. Otherwise its kernel and graphs have stand-ins."""

from copy import deepcopy
from itertools import chain, pairwise

import pytest
import torch
import transformers

from outclass.encoders import replay
from outclass.encoders.transformer import Encoder
from outclass.runtime.subwords import Splitter, Text
from outclass.training.device import choose_device

WORDS = ("the", "old", "harbour", "lies", "far", "to", "the", "north", "of", "it") * 20
# The third batch needs more positions, the fourth more sequences and the fifth a longer one.
BATCHES = [
    [Text(WORDS[start : start + length]) for start, length in enumerate(lengths)]
    for lengths in ([3, 9, 1], [5, 2], [60, 70, 50], [2] * 9, [150, 4], [7])
]
TEXTS = list(chain(*BATCHES))


def plain_attention(bounds, longest, parts, rate):
    assert bounds[-1] == len(parts[0])
    assert bounds.diff().max() <= longest
    found = []
    for start, end in pairwise(bounds.unique().tolist()):
        own = (part[start:end].transpose(0, 1) for part in parts)
        found.append(torch.nn.functional.scaled_dot_product_attention(*own, dropout_p=rate))
    return torch.cat(found, 1).transpose(0, 1)


def unrecorded(forward, backward):
    states = []
    return lambda: states.append(forward()) or states[-1], lambda: backward(states[-1])


@pytest.fixture
def device(monkeypatch):
    if not torch.cuda.is_available():
        monkeypatch.setattr(replay, "has_flash", lambda *_: True)
        monkeypatch.setattr(replay, "flash", plain_attention)
        monkeypatch.setattr(replay, "record", unrecorded)
    return choose_device()


@pytest.fixture
def encoder_of(device, toy_encoder):
    def make(family="bert", dropout=0.0):
        torch.manual_seed(0)
        tokenizer = transformers.AutoTokenizer.from_pretrained(toy_encoder)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        config = transformers.AutoConfig.for_model(
            family, vocab_size=len(tokenizer), initializer_range=0.1, **sizes
        )
        model = transformers.AutoModel.from_config(config)
        return Encoder(model, Splitter(tokenizer), dropout=dropout).to(device).train()

    return make


def read(encoder, texts):
    with torch.autocast(encoder.device.type, torch.bfloat16):
        return encoder(texts).pieces.float()


def stock_states(model, tokenizer, texts):
    inputs = (tokenizer(" ".join(text.words), return_tensors="pt").input_ids for text in texts)
    return torch.cat([model(ids.to(model.device)).last_hidden_state[0, 1:-1] for ids in inputs])


def layer_weights(model):
    return [p for name, p in model.named_parameters() if "word_embeddings" not in name]


def assert_alike(ours, theirs):
    """bfloat16 keeps two or three digits."""
    assert [part is None for part in ours] == [part is None for part in theirs]
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a is not None]
    largest = max(b.norm() for _, b in pairs)
    assert all((a - b).norm() < 0.05 * b.norm() + 1e-3 * largest for a, b in pairs)


def compare_step(encoder, stock, *batches):
    """Compare one step's states and gradients with those of transformers in float32."""
    for model in (encoder, stock):
        model.zero_grad()
    ours = torch.cat([read(encoder, texts) for texts in batches])
    theirs = stock_states(stock, encoder.splitter.tokenizer, chain(*batches))
    assert_alike([ours], [theirs])
    direction = torch.randn_like(ours)
    ((ours + theirs) * direction).sum().backward()
    assert_alike(*([p.grad for p in layer_weights(model)] for model in (encoder.model, stock)))
    rows = stock.get_input_embeddings().weight.grad
    assert_alike([encoder.trained_rows.weight.grad], [rows[encoder._slots >= 0]])


@pytest.mark.parametrize("family", ["bert", "roberta", "distilbert", "electra"])
def test_replays_follow_the_stock_model_as_batches_and_weights_change(encoder_of, family):
    stock = deepcopy((encoder := encoder_of(family)).model)
    with encoder.training_on(TEXTS):
        recordings = []
        for texts in BATCHES:
            compare_step(encoder, stock, texts)
            recordings.append(encoder.replay._recorded_for)
            for ours, theirs in zip(*map(layer_weights, (encoder.model, stock)), strict=True):
                theirs.data.copy_(ours.data.add_(torch.randn_like(ours) / 100))
        assert encoder.replay.turn == len(BATCHES)
    assert [a != b for a, b in pairwise(recordings)] == [False, True, True, True, False]


def test_a_step_may_read_several_batches(encoder_of):
    stock = deepcopy((encoder := encoder_of()).model)
    with encoder.training_on(TEXTS):
        compare_step(encoder, stock, *BATCHES[:2])
        compare_step(encoder, stock, *BATCHES[2:4])
        assert encoder.replay.turn == 2


def test_a_weight_may_be_frozen_or_replaced_between_steps(encoder_of):
    stock = deepcopy((encoder := encoder_of()).model)
    with encoder.training_on(BATCHES[0]):
        compare_step(encoder, stock, BATCHES[0])
        for model in (encoder.model, stock):
            model.encoder.layer[0].requires_grad_(False)
        compare_step(encoder, stock, BATCHES[0])
        for model in (encoder.model, stock):
            weight = model.encoder.layer[1].output.dense.weight
            weight.data = -weight.data
        compare_step(encoder, stock, BATCHES[0])


def test_gradients_add_up_and_a_late_second_pass_is_refused(encoder_of):
    encoder = encoder_of()
    weight = encoder.model.encoder.layer[0].output.dense.weight
    with encoder.training_on(BATCHES[0]):
        (loss := read(encoder, BATCHES[0])[:, 0].sum()).backward(retain_graph=True)
        once = weight.grad.clone()
        loss.backward(retain_graph=True)
        read(encoder, BATCHES[0])[:, 0].sum().backward()
        assert_alike([weight.grad], [3 * once])
        with pytest.raises(RuntimeError, match="second backward pass"):
            loss.backward()


def test_each_replay_draws_its_own_dropout_and_prediction_none(encoder_of):
    encoder, found = encoder_of(dropout=0.3), []
    with encoder.training_on(BATCHES[0]):
        for _ in range(2):
            found.append(read(encoder, BATCHES[0]))
            found[-1].sum().backward()
        assert (found[0] - found[1]).norm() > 0.1 * found[0].norm()
        with torch.no_grad():
            predicted = read(encoder.eval(), BATCHES[0])
        assert encoder.replay.turn == 2
    assert_alike([predicted], [stock_states(encoder.model, encoder.splitter.tokenizer, BATCHES[0])])
