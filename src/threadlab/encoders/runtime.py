"""The one place that imports ONNX Runtime, so that its telemetry is always switched off first."""

import os
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()  # The application may have imported it before us.

ONLY_ERRORS = 3


def open_session(graph: bytes) -> Any:
    """Load an ONNX graph for the CPU.

    Each call of the session runs on its caller's thread alone. Several threads may call it at
    once, so the number of threads cannot change a result.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every length of text.
    options.log_severity_level = ONLY_ERRORS
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
