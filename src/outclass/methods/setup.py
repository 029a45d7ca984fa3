"""A model and its training, with every setting resolved."""

from collections.abc import Mapping
from typing import Any

from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.spec import Spec
from outclass.methods.training import RecipeName, Training, tuned_schedule
from outclass.settings import Settings


class Method(Settings):
    name: str
    version: int
    options: dict[str, Any]


class Setup(Settings):
    baseline: Method
    head: Method
    training: Training


def resolve(
    baseline: str,
    head: str,
    sentences: int,
    recipe: RecipeName = "tuned",
    *,
    baseline_options: Mapping[str, Any] | None = None,
    head_options: Mapping[str, Any] | None = None,
    training: Mapping[str, Any] | None = None,
) -> Setup:
    """Later settings win: the schedule, the baseline's recipe, the head's, and the user's."""
    network, layer = baseline_spec(baseline), head_spec(head)
    settings = {
        **tuned_schedule(sentences),
        **network.recipe(recipe).training,
        **layer.recipe(recipe).training,
        **(training or {}),
    }
    return Setup(
        baseline=_method(network, recipe, baseline_options or {}),
        head=_method(layer, recipe, head_options or {}),
        training=Training(**settings),
    )


def _method(spec: Spec, recipe: RecipeName, given: Mapping[str, Any]) -> Method:
    options = spec.options(**{**spec.recipe(recipe).options, **given})
    return Method(name=spec.name, version=spec.version, options=options.model_dump(mode="json"))
