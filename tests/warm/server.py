"""Runs each command in a fork of this process, which spares it ten seconds of imports.

The commands, rules and processes are the real ones. Only the interpreter's start is shared.
"""

import atexit
import gc
import json
import os
import runpy
import signal
import socket
import sys
import traceback
from importlib import import_module
from pathlib import Path

LIBRARIES = (
    *(
        "outclass.cli.app",
        "outclass.reporting.collection.collect",
        "outclass.reporting.page.render",
    ),
    *(
        "outclass.harness.workflow.execute",
        "outclass.harness.workflow.snakefile",
        "outclass.training.steps",
    ),
    *("outclass.heads", "outclass.baselines", "outclass.encoders.loading"),
    *("transformers.models.bert.modeling_bert", "transformers.models.bert.tokenization_bert"),
    *("torch._dynamo", "sklearn.mixture", "pandas", "snakemake.cli", "snakemake.workflow"),
    *("scipy.optimize", "outclass.encoders.bert_graph", "outclass.training.tracing"),
    *("outclass.cli.steps", "outclass.model.fitting", "torch.profiler"),
    *("matplotlib.backends.backend_pdf", "matplotlib.backends.backend_agg", "fontTools.subset"),
    *("snakemake.api", "snakemake.report", "snakemake.executors.local"),
)


def become(program, arguments, environment, descriptors):
    *streams, folder = descriptors
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    sys.stdout, sys.stderr = (os.fdopen(number, "w", buffering=1) for number in (1, 2))
    os.fchdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:], status = arguments, 0
    try:
        if program.endswith(".py"):
            sys.path[0] = str(Path(program).resolve().parent)
            runpy.run_path(program, run_name="__main__")
        else:
            sys.path[:0] = [str(Path.cwd())] if program == "benchmarks" else []
            runpy.run_module(program, run_name="__main__", alter_sys=True)
    except SystemExit as ended:
        status = ended.code or 0
    except BaseException:
        traceback.print_exc()
        status = 1
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(status)


def answer(connection):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    descriptors = socket.recv_fds(connection, 1, 4)[1]
    request = json.loads(connection.makefile().readline())
    if not (command := os.fork()):
        become(*request, descriptors)
    connection.send(bytes([os.waitstatus_to_exitcode(os.waitpid(command, 0)[1]) % 256]))
    os._exit(0)


if __name__ == "__main__":
    listener = socket.socket(fileno=int(sys.argv[1]))
    gc.disable()
    for library in LIBRARIES:
        import_module(library)
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with listener.accept()[0] as connection:
            if not os.fork():
                answer(connection)
