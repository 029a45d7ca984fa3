"""The settings of the training loop, and the tuned recipe's schedule."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from outclass.settings import Settings

Share = Annotated[float, Field(ge=0, lt=1)]
# False is kept as None, which a run's key leaves out.
Flag = Annotated[bool | None, AfterValidator(lambda flag: flag or None)]
RecipeName = Literal["tuned", "published"]


class Training(Settings):
    epochs: Annotated[int, Field(gt=0, le=10_000)] = 10
    batch_size: PositiveInt = 8
    lr: PositiveFloat | None = None  # It is the encoder's. None scales with width and batch.
    head_lr: PositiveFloat | None = 3e-3  # It is for all above the encoder. None follows lr.
    bias_lr: PositiveFloat | None = None  # It is for the last bias above a frozen encoder.
    lr_scale: PositiveFloat | None = None  # It multiplies every learning rate.
    weight_decay: Annotated[float, Field(ge=0)] = 0.01
    betas: tuple[Share, Share] = (0.9, 0.999)
    epsilon: PositiveFloat = 1e-8
    schedule: Literal["linear", "constant"] = "linear"
    warmup: Share = 0.1
    clip: PositiveFloat | None = 1.0
    dropout: Share | None = None  # It is the encoder's. None keeps the encoder's own.
    max_length: Annotated[int, Field(ge=8)] = 512
    # These two replace what a sentence encoder's own files say.
    prompt: str | None = None  # It is read before every text.
    pooling: Literal["mean", "cls", "max", "last"] | None = None
    # The rows of sub-words that have learnt would show which ones the training text had.
    freeze_embeddings: Flag = None
    select_on_dev: bool = False
    patience: PositiveInt | None = None
    dev_size: PositiveInt | None = None  # This many dev sentences may be used for choosing.
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    freeze: Flag = None

    def encoder_lr(self, width: int) -> float:
        """Wider encoders want smaller steps: 1e-4 at width 384 and batch 8, half that at 768."""
        return self.lr or 1e-4 * (min(self.batch_size, 32) / 8) ** 0.5 * 384 / max(width, 96)


def tuned_schedule(
    sentences: int, frozen: bool | None = None, solved: bool = False
) -> dict[str, Any]:
    """Derive a schedule from the sample's size: 30 epochs at 50 sentences, and 6 at 2,000."""
    if frozen:  # A step is cheap, and the last layer has to learn it all.
        steps = {"epochs": min(max(4000 // sentences, 10), 60), "batch_size": 16}
        # The bias must reach the labels' log-odds in those few steps, or the Universum loses out.
        return steps if solved else {**steps, "bias_lr": 0.3}
    epochs = round(30 * (50 / sentences) ** 0.44)
    batch_size = (
        4 if sentences <= 30 else 8 if sentences <= 300 else 16 if sentences <= 1500 else 32
    )
    return {"epochs": min(max(epochs, 4), 40), "batch_size": batch_size}
