import errno
import os
import resource
import shutil

import pytest
import torch
from safetensors.torch import load_file

from outclass.datasets.spec import DatasetOptions, load_dataset
from outclass.methods.setup import resolve
from outclass.runtime.errors import InputError
from outclass.training import checkpoint
from outclass.training.model import Model
from outclass.training.steps import fit
from outclass.training.writing import write_tensors


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    dataset = load_dataset("sample-ner", DatasetOptions(), tmp_path_factory.mktemp("downloads"))
    setup = resolve("tagger", "softmax", 8, training={"epochs": 4, "lr": 1e-2})
    sample = dataset.splits["train"][:8]
    return lambda encoder, *more: fit(setup, encoder, dataset, sample, 0, *more).model


@pytest.fixture(scope="module")
def model(train, toy_encoder):
    return train(toy_encoder)


def test_transposed_weights_resume_and_save_like_any_others(
    train, model, toy_encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    folder = shutil.copytree(toy_encoder, tmp_path / "encoder")
    weights = load_file(folder / "model.safetensors")
    transposed = {name: value.t().contiguous().t() for name, value in weights.items()}
    torch.save(transposed, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()

    def interrupt(share):
        if share > 0.6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train(folder, interrupt, tmp_path / "checkpoint")
    shares = []
    train(folder, shares.append, tmp_path / "checkpoint").save(tmp_path / "model")
    assert shares[0] > 0.5
    torch.testing.assert_close(Model.load(tmp_path / "model").state_dict(), model.state_dict())


def test_a_checkpoint_that_was_zeroed_in_part_is_not_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoint, "INTERVAL_SECONDS", 0)
    layer, kept = torch.nn.Linear(64, 64), checkpoint.Checkpoint(file := tmp_path / "checkpoint")
    kept.position.epoch = 3
    kept.offer(layer, torch.optim.Adam(layer.parameters()), {})
    assert checkpoint.Checkpoint(file).position.epoch == 3
    content = file.read_bytes()
    file.write_bytes(content[:4000] + bytes(2000) + content[6000:])
    assert checkpoint.Checkpoint(file).position.epoch == 0


def test_tensors_may_be_strided_and_shared(tmp_path):
    table = torch.arange(12.0).view(3, 4)
    tensors = {"whole": table, "tied": table, "transposed": table.T, "sliced": table[:, ::2]}
    write_tensors(tensors, tmp_path / "tensors")
    torch.testing.assert_close(load_file(tmp_path / "tensors"), tensors)


@pytest.mark.parametrize("umask", [0o022, 0o007])
def test_saved_files_follow_the_umask(model, tmp_path, umask):
    former = os.umask(umask)
    try:
        model.save(tmp_path / "model")
    finally:
        os.umask(former)
    modes = {(path.is_dir(), path.stat().st_mode & 0o777) for path in tmp_path.rglob("*")}
    assert modes == {(True, 0o777 & ~umask), (False, 0o666 & ~umask)}


@pytest.mark.parametrize("file", ["encoder/tokenizer.json", "weights.safetensors"])
def test_running_out_of_room_is_an_os_error_and_keeps_the_former_model(model, tmp_path, file):
    model.save(folder := tmp_path / "model")
    size, limits = (folder / file).stat().st_size, resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size - 1, limits[1]))
    try:
        with pytest.raises(OSError, match=os.strerror(errno.EFBIG)):
            model.save(folder)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [folder]
    assert (folder / file).stat().st_size == size


@pytest.mark.parametrize("file", ["tokenizer.json", "tokenizer_config.json", "config.json"])
def test_a_model_that_has_lost_a_file_is_refused(model, tmp_path, file):
    model.save(tmp_path / "model")
    (tmp_path / "model" / "encoder" / file).unlink()
    with pytest.raises(InputError, match=file):
        Model.load(tmp_path / "model")
