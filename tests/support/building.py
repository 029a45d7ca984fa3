import torch

from outclass.encoders.loading import pretrained_encoder
from outclass.methods.registry import baseline_spec
from outclass.methods.setup import resolve
from outclass.runtime.labels import Labels
from outclass.runtime.sentences import Annotation, Span
from outclass.runtime.tasks import TASKS
from outclass.training.model import Model


def about(label, *spans, category=None):
    return Annotation(label, tuple(Span(*span) for span in spans), category)


def build(name, encoder, sentences, universum="O", **options):
    """An untrained model with the softmax head, without dropout."""
    spec, setup = baseline_spec(name), resolve(name, "softmax", 1, baseline_options=options)
    labels = Labels.of(sentences, universum, spec.unit)
    facts = spec.load().describe_sample(sentences, setup.baseline.typed(spec))
    torch.manual_seed(0)
    return Model(
        setup, TASKS[spec.tasks[0]], labels, pretrained_encoder(encoder, 512, None), facts
    ).eval()
