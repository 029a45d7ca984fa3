"""A model and its training, with every setting resolved."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from outclass.files import text_sha256
from outclass.methods.registry import baseline_spec, head_spec
from outclass.methods.spec import Spec
from outclass.methods.training import RecipeName, Training, tuned_schedule
from outclass.settings import Settings


class Method(Settings):
    name: str
    version: int
    options: dict[str, Any]
    files: dict[str, str] | None = None  # Each option that names a file has its checksum here.
    source: str | None = None  # This is the checksum of a plug-in's file.
    code: str | None = None  # This is a digest of its statements, and of the modules beside it.

    def typed(self, spec: Spec, files: bool = True) -> Settings:
        """Return the options. A saved model does without its files, which may be gone."""
        left_out = () if files else self.files or ()
        given = {k: v for k, v in self.options.items() if k not in left_out}
        return spec.options(**{**spec.former, **given})


class Setup(Settings):
    baseline: Method
    head: Method
    training: Training


def chooses_on_dev(setup: Setup) -> bool:
    """Tell whether training picks an epoch or sets thresholds on dev sentences."""
    return setup.training.select_on_dev or head_spec(setup.head.name).calibrates_on_dev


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
    """Resolve every setting of a baseline, a head and their training.

    Later settings win: the schedule, the baseline's recipe, the head's, and the user's.
    """
    network, layer = baseline_spec(baseline), head_spec(head)
    given = {**network.recipe(recipe).training, **layer.recipe(recipe).training, **(training or {})}
    given |= {"freeze": True} if layer.full_batch else {}
    settings = tuned_schedule(sentences, given.get("freeze"), layer.full_batch) | given
    return Setup(
        baseline=_method(network, recipe, baseline_options or {}),
        head=_method(layer, recipe, head_options or {}),
        training=Training(**settings),
    )


def _method(spec: Spec, recipe: RecipeName, given: Mapping[str, Any]) -> Method:
    options = spec.options(**{**spec.recipe(recipe).options, **given})
    files = {name: text_sha256(value) for name, value in options if isinstance(value, Path)}
    values = options.model_dump(mode="json")
    # An unset option is left out, so that adding one keeps the keys of stored runs.
    fields = type(options).model_fields
    values = {k: v for k, v in values.items() if v is not None or fields[k].default is not None}
    return Method(
        name=spec.name,
        version=spec.version,
        options=values,
        files=files or None,
        source=spec.source.sha256 if spec.source else None,
        code=spec.source.code if spec.source else None,
    )
