from copy import deepcopy

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors, trainers

from outclass.encoders.dropout import dropout
from outclass.encoders.loading import pretrained_encoder
from outclass.encoders.pretrained import DEFAULT_ENCODER, fetch, identify
from outclass.encoders.transformer import Encoder
from outclass.runtime.subwords import Splitter, Text, windows

SENTENCES = [
    "Mia , Oslo",
    "Tromsdal lies far to the north of the old harbour , they say",
    "Yes",
] * 5
TEXTS = [Text(tuple(sentence.split())) for sentence in SENTENCES]
SMALL = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}


def train_tokenizer(kind):
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    model, splitter, trainer = {
        "wordpiece": (
            models.WordPiece(unk_token="<unk>"),
            pre_tokenizers.Whitespace(),
            trainers.WordPieceTrainer,
        ),
        "bytes": (models.BPE(), pre_tokenizers.ByteLevel(), trainers.BpeTrainer),
        "sentencepiece": (models.Unigram(), pre_tokenizers.Metaspace(), trainers.UnigramTrainer),
    }[kind]
    tokenizer = Tokenizer(model)
    tokenizer.pre_tokenizer = splitter
    tokenizer.train_from_iterator(
        [*SENTENCES, "a b"], trainer(vocab_size=60, special_tokens=specials, show_progress=False)
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", "<s> $A </s> $B:1 </s>:1", [("<s>", 0), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, unk_token="<unk>")


def stock_states(model, tokenizer, text):
    inputs = tokenizer(*(" ".join(part) for part in text if part), return_tensors="pt")
    return model(**inputs).last_hidden_state[0]


@pytest.mark.parametrize(
    ("family", "packs"),
    [
        *(
            (name, True)
            for name in ("bert", "roberta", "xlm-roberta", "camembert", "distilbert", "electra")
        ),
        *((name, False) for name in ("mpnet", "albert", "gpt2")),
    ],
)
def test_states_and_gradients_equal_the_stock_model(family, packs):
    torch.manual_seed(0)
    tokenizer = train_tokenizer("bytes")
    config = transformers.AutoConfig.for_model(family, vocab_size=100, pad_token_id=1, **SMALL)
    stock = transformers.AutoModel.from_config(config).eval()
    encoder = Encoder(deepcopy(stock), Splitter(tokenizer)).eval()
    assert encoder.packs == packs

    expected = [stock_states(stock, tokenizer, text) for text in TEXTS]
    pieces, encoded = torch.cat([states[1:-1] for states in expected]), encoder(TEXTS)
    torch.testing.assert_close(encoded.pieces, pieces, atol=1e-4, rtol=0)
    summaries = torch.stack([states[0] for states in expected])
    torch.testing.assert_close(encoded.summaries, summaries, atol=1e-4, rtol=0)
    direction = torch.randn_like(pieces) / 100
    (pieces * direction).sum().backward()
    (encoded.pieces * direction).sum().backward()
    for ours, theirs in zip(encoder.model.parameters(), stock.parameters(), strict=True):
        torch.testing.assert_close(ours.grad, theirs.grad, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("family", ["bert", "distilbert", "mpnet"])
def test_leaving_out_rows_changes_no_state_gradient_or_dropout(family):
    config = transformers.AutoConfig.for_model(family, vocab_size=100, pad_token_id=1, **SMALL)
    splitter = Splitter(train_tokenizer("bytes"))
    encoder, found = Encoder(transformers.AutoModel.from_config(config), splitter, 8).train(), []
    for read in (encoder.first_pieces, lambda texts: encoder(texts).first_pieces()):
        torch.manual_seed(0)
        encoder.zero_grad()
        (states := read(TEXTS))[:, 0].sum().backward()
        found.append([states, *(p.grad for p in encoder.parameters() if p.grad is not None)])
    torch.testing.assert_close(*found, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize("layers", [range(1), range(1, 2), range(2), range(1, 3)])
def test_layers_above_those_that_are_read_are_not_run(layers):
    tokenizer = train_tokenizer("bytes")
    stock = transformers.BertModel(transformers.BertConfig(vocab_size=100, **SMALL)).eval()
    encoder = Encoder(deepcopy(stock), Splitter(tokenizer)).eval()
    encoder.layers = layers
    for unread in encoder.model.encoder.layer[layers[-1] :]:
        unread.output.LayerNorm.forward = None
    inputs = tokenizer(SENTENCES[1], return_tensors="pt")
    hidden = stock(**inputs, output_hidden_states=True).hidden_states
    expected = sum(torch.nn.functional.layer_norm(hidden[n], [32]) for n in layers) / len(layers)
    torch.testing.assert_close(encoder(TEXTS[1:2]).pieces, expected[0, 1:-1], atol=1e-4, rtol=0)


def test_the_default_encoder_equals_its_stock_forward_pass():
    folder = fetch(identify(DEFAULT_ENCODER))
    stock = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    texts = [*TEXTS[:3], Text(("Good", "tea"), ("food",))]
    expected = torch.cat([stock_states(stock, tokenizer, text)[1:-1] for text in texts])
    # A vanishing dropout rate takes the path that training takes.
    for encoder in (
        pretrained_encoder(folder, 512, None).eval(),
        pretrained_encoder(folder, 512, 1e-12).train(),
    ):
        read = []
        encoder.model.encoder.layer[0].output.LayerNorm.register_forward_pre_hook(
            lambda _, given, read=read: read.append(given[0].shape)
        )
        torch.testing.assert_close(encoder(texts).pieces, expected, atol=1e-4, rtol=0)
        assert read == [(len(expected) + 2 * len(texts), 384)]


@pytest.mark.parametrize("kind", ["wordpiece", "bytes", "sentencepiece"])
def test_words_align_with_any_tokenizer(kind):
    tokenizer = train_tokenizer(kind)
    for text in TEXTS[:2]:
        pieces = Splitter(tokenizer).split(text)
        stock = tokenizer(list(text.words), is_split_into_words=True, add_special_tokens=False)
        assert pieces.ids.tolist() == stock["input_ids"]
        assert pieces.starts.tolist() == [stock.word_ids().index(i) for i in range(len(text.words))]


def test_a_word_without_sub_words_keeps_its_place(toy_encoder):
    splitter = pretrained_encoder(toy_encoder, 512, None).splitter
    pieces = splitter.split(Text(("the", "\u200b", "[SEP]", "hotel")))
    tokens = splitter.tokenizer.convert_ids_to_tokens(pieces.ids[pieces.starts].tolist())
    assert tokens == ["the", "[UNK]", "[", "hotel"]


@given(st.integers(1, 300), st.integers(1, 40))
def test_windows_keep_every_piece_once(length, limit):
    cuts = windows(length, limit)
    assert [piece for window in cuts for piece in window.keep] == list(range(length))
    assert all(w.start <= w.keep.start <= w.keep.stop <= w.end <= w.start + limit for w in cuts)


def test_the_tail_of_a_long_text_is_read_in_its_own_window(toy_encoder):
    encoder = pretrained_encoder(toy_encoder, 8, None).eval()
    words = ("the", *["and"] * 20, "hotel")
    whole, tail = (encoder([Text(part)]).first_pieces() for part in (words, words[-6:]))
    assert len(whole) == 22
    torch.testing.assert_close(whole[-1], tail[-1])


def test_training_some_embedding_rows_equals_training_the_table(toy_encoder):
    def step(encoder):
        optimiser = torch.optim.Adam([p for p in encoder.parameters() if p.requires_grad], 0.01)
        encoder.eval()(TEXTS).pieces[:, 0].sum().backward()
        optimiser.step()

    whole, partial = (pretrained_encoder(toy_encoder, 512, None) for _ in range(2))
    step(whole)
    with partial.training_on(TEXTS):
        step(partial)
    torch.testing.assert_close(partial.state_dict(), whole.state_dict(), atol=1e-4, rtol=0)


def test_dropout_has_the_right_rate_and_independent_masks():
    torch.manual_seed(0)
    first, second = (dropout(torch.ones(200, 500), 0.2) for _ in range(2))
    assert first.unique().tolist() == [0, 1.25]
    assert (first == 0).float().mean().item() == pytest.approx(0.2, abs=0.005)
    assert (first + second == 0).float().mean().item() == pytest.approx(0.04, abs=0.003)
