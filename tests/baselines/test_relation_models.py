from dataclasses import replace

import torch
from building import about, build

from outclass.baselines.dependencies import examples, max_pool
from outclass.baselines.tamm import memories
from outclass.runtime.sentences import Parse, Sentence

SENTENCE = Sentence(
    "1",
    ("the", "staff", "often", "work", "in", "very", "old", "hotels"),
    (about("In", (1, 2), (7, 8)),),
    Parse(
        (1, 3, 3, -1, 3, 6, 7, 4),
        ("det", "nsubj", "advmod", "ROOT", "prep", "advmod", "amod", "pobj"),
    ),
)


def relabelled(word):
    relations = tuple("prep" if i == word else r for i, r in enumerate(SENTENCE.parse.relations))
    return replace(SENTENCE, parse=replace(SENTENCE.parse, relations=relations))


def test_a_gcn_attends_as_its_equation_says_and_only_on_the_pruned_graph(toy_encoder):
    gcn = build("a-gcn", toy_encoder, [SENTENCE]).baseline
    torch.nn.init.normal_(gcn.types.weight)
    (example,), states = examples([SENTENCE]), torch.randn(8, 32) / 2
    graph = gcn.graph([example])
    attention = torch.zeros(8, 8).index_put((graph.i, graph.j), gcn.attention(states, graph))

    kept = {(0, 1), (1, 3), (3, 4), (4, 7), (6, 7)}
    scores = torch.full((8, 8), -torch.inf)
    for i, j in kept | {(j, i) for i, j in kept} | {(i, i) for i in range(8)}:
        there, back = gcn.types.of(
            [example.tree.edges[a].get(b, "self") for a, b in ((i, j), (j, i))]
        )
        scores[i, j] = (states[i] @ states[j] + there @ back) / 32**0.5
    torch.testing.assert_close(attention, scores.softmax(1))
    assert torch.equal(attention == 0, scores.isinf())


def test_a_gcn_reads_the_labels_of_kept_edges_only(toy_encoder):
    model = build("a-gcn", toy_encoder, [SENTENCE])
    logits = model([SENTENCE]).features
    assert not torch.allclose(model([relabelled(0)]).features, logits)
    assert torch.equal(model([relabelled(2)]).features, logits)


def test_tamm_has_the_published_memories():
    (near,), (across,), _, _ = memories(*examples([SENTENCE]), order=2)
    own, verb, preposition = ("staff", "self"), ("work", "nsubj up"), ("in", "prep down")
    assert near.slots == [("the", "det down"), own, ("often", "advmod down"), verb, preposition]
    assert across.slots == [own, verb, preposition, ("hotels", "pobj down")]


def test_in_tamm_a_type_changes_the_output_but_not_the_attention(toy_encoder):
    tamm, states = build("tamm", toy_encoder, [SENTENCE]).baseline, torch.randn(8, 32)
    before, after = (
        tamm.recall(states, memories(*examples([one]), 2)[0]) for one in (SENTENCE, relabelled(0))
    )
    assert torch.equal(before[1], after[1])
    words, types = zip(*memories(*examples([SENTENCE]), 2)[0][0].slots, strict=True)
    keys = tamm.keys.of(words)
    expected = states[1] + (keys @ states[1] / 32**0.5).softmax(0) @ (keys + tamm.values.of(types))
    torch.testing.assert_close(before[0][0], expected)
    assert not torch.allclose(after[0][0], expected)


def test_tamm_with_empty_tables_is_max_pooled_entities(toy_encoder):
    sentence = replace(SENTENCE, annotations=(about("In", (0, 2), (5, 8)),))
    tamm = build("tamm", toy_encoder, [sentence]).baseline.requires_grad_(False)
    tamm.keys.weight.zero_()
    tamm.values.weight.zero_()
    assert (
        " ".join(tamm.texts(sentence)[0].words) == "[ the staff ] often work in { very old hotels }"
    )
    states = tamm.read([sentence]).first_pieces()
    first, second = states[1:3].amax(0), states[8:11].amax(0)
    expected = tamm.output(torch.cat([first, first, second, second]))
    torch.testing.assert_close(tamm([sentence]).features[0], expected)


def test_max_pooling_has_the_values_and_gradients_of_each_groups_maximum():
    rows = torch.randn(7, 40, generator=torch.Generator().manual_seed(0)).round().requires_grad_()
    found = max_pool(rows, [1, 4, 2])
    expected = torch.stack([group.amax(0) for group in rows.split([1, 4, 2])])
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(pooled.exp().sum(), rows) for pooled in (found, expected))
    torch.testing.assert_close(*gradients)
