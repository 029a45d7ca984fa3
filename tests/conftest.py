import gc
import os
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from hypothesis import settings

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # hundreds of commands would compile it all
os.environ["OMP_NUM_THREADS"] = "1"  # tests run side by side
if not os.environ.get("OUTCLASS_TEST_GPU"):  # Most tests assume a CPU.
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")
gc.set_threshold(100_000)  # as the command does

# These start first, so that neither worker is left with a long test at the end.
SLOWEST = ("test_slurm", "_paper", "test_docs", "test_end_to_end", "test_interruption", "workflow/")


def pytest_collection_modifyitems(items):
    def rank(item):
        return [*(part in item.location[0] for part in SLOWEST), True].index(True)

    items.sort(key=rank)


def pytest_collection_finish():
    gc.freeze()  # the libraries' objects, which each collection would walk through


@pytest.fixture(scope="session")
def corpora():
    """The folder of real corpora; the tests that need it skip without it."""
    folder = os.environ.get("OUTCLASS_DATA")
    if not folder:
        pytest.skip("OUTCLASS_DATA does not name a folder of corpora")
    return Path(folder)


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    from outclass.encoders.toy import write_toy_encoder

    return write_toy_encoder(tmp_path_factory.mktemp("encoders") / "toy")


@pytest.fixture
def project(tmp_path, monkeypatch, toy_encoder, request):
    """An empty working directory in which to write and run experiments."""
    from projects import Project

    monkeypatch.chdir(tmp_path)
    return Project(tmp_path, toy_encoder, lambda: request.getfixturevalue("warm"))


@pytest.fixture
def server(monkeypatch):
    """Takes the place of the source of all downloads."""
    from loopback import Server

    with Server() as server:
        monkeypatch.setattr(
            "outclass.datasets.download.SOURCE", f"http://127.0.0.1:{server.server_port}"
        )
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("OUTCLASS_DATA", raising=False)
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture(autouse=True)
def _keep_subnormal_floats():
    """Training turns them off for its process, and hypothesis needs them."""
    yield
    if torch := sys.modules.get("torch"):
        torch.set_flush_denormal(False)


@pytest.fixture(autouse=True)
def _keep_the_environment():
    """Commands set the thread limits of their process, and here they share it with the tests."""
    with mock.patch.dict(os.environ):
        yield


@pytest.fixture(scope="session")
def toy_hub(tmp_path_factory, toy_encoder):
    """Variables that make the toy encoder answer for every encoder with a pinned revision."""
    from outclass.encoders.pretrained import _KNOWN, identify

    cache = tmp_path_factory.mktemp("hub")
    for encoder in map(identify, _KNOWN):
        snapshots = cache / f"models--{encoder.name.replace('/', '--')}" / "snapshots"
        shutil.copytree(toy_encoder, snapshots / encoder.revision)
    return {"HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "1"}


@pytest.fixture(scope="session")
def warm(toy_hub):
    """Variables under which commands start at once, and find the toy encoder under any name."""
    folder = Path(__file__).with_name("warm")
    with TemporaryDirectory() as scratch, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{scratch}/socket")
        listener.listen()
        command = [sys.executable, folder / "server.py", str(listener.fileno())]
        environment = os.environ | toy_hub | {"PYTHONHASHSEED": "1"}
        process = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()])
        listener.close()  # so that commands fail, and do not wait, if the server dies
        paths = filter(None, (str(folder), os.environ.get("PYTHONPATH")))
        yield toy_hub | {"OUTCLASS_TEST_SERVER": address, "PYTHONPATH": os.pathsep.join(paths)}
        process.kill()
        process.wait()
