"""Train a model to keep."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from outclass.data.datasets import load_dataset
from outclass.data.parser import parsed
from outclass.destinations import require_space
from outclass.experiment.plan import Entry, Plan
from outclass.methods.training import tuned_schedule
from outclass.runs import layout
from outclass.runs.kinds import Run
from outclass.runs.pretrained import fetch


def train_final(
    plan: Plan,
    entry: Entry,
    run: Run,
    folder: Path,
    threads: int,
    progress: Callable[[float], None],
) -> int:
    """Use the run's settings on all of the user's data, or on a corpus's training split."""
    from outclass.training.device import tune_process
    from outclass.training.fit import fit

    name, setup = entry.axes.dataset, run.spec.setup
    info = plan.datasets[name]
    dataset = load_dataset(name, plan.experiment.datasets[name], layout.DOWNLOADS)
    if run.spec.parser:
        dataset = parsed(dataset)
    if info.own:
        everything = tuple(sentence for split in dataset.splits.values() for sentence in split)
        dataset = replace(dataset, splits={"train": everything, "dev": ()})
    sample = dataset.splits["train"]

    # What followed the size of the study's sample follows that of the whole.
    scheduled = tuned_schedule(run.spec.sentences).items()
    followed = {key for key, value in scheduled if getattr(setup.training, key) == value}
    resized = {key: value for key, value in tuned_schedule(len(sample)).items() if key in followed}
    if entry.axes.recipe == "tuned":
        setup = setup.model_copy(update={"training": setup.training.model_copy(update=resized)})

    encoder = fetch(run.encoder)
    require_space(folder, sum(file.stat().st_size for file in weight_files(encoder)))
    tune_process(threads)
    fit(setup, encoder, dataset, sample, 0, progress).model.save(folder)
    return len(sample)


def weight_files(encoder: Path) -> list[Path]:
    return list(encoder.glob("*.safetensors")) or list(encoder.glob("pytorch_model*.bin"))
