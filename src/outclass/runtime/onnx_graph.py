"""Opening an ONNX graph."""

import os
from pathlib import Path
from typing import Any


def open_graph(graph: Path | bytes) -> Any:
    """Each call uses one thread. Several calls at once use the cores better than one wide call."""
    # ONNX Runtime sends usage data to its maker unless this is set before it starts.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # where the calling program has started it already
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
